#pragma once

// The generated input that ../README.md defines.

#include <cstdint>
#include <string>

#include <flow/flow.hpp>

namespace bench {

inline constexpr std::uint64_t golden_gamma = 0x9E3779B97F4A7C15;

struct Settings {
  std::uint64_t events = 0;
  std::uint64_t seed = 1;
  std::uint64_t keys = 0;
  /// Events in a second of event time.
  std::uint64_t rate = 100'000;
  /// Percentages of the orders.
  std::int64_t hot = 0;
  std::int64_t late = 0;
  /// In milliseconds.
  std::uint64_t disorder = 0;
  std::uint64_t lateness = 0;
  /// Bytes before each sku.
  std::uint64_t prefix = 0;
  std::string input = "input";
  std::string output = "output";
};

struct Order {
  std::int64_t order_id = 0;
  std::int64_t user_id = 0;
  std::int64_t product_id = 0;
  std::int64_t amount = 0;
  flow::Timestamp order_time;
};
BOOST_DESCRIBE_STRUCT(Order, (), (order_id, user_id, product_id, amount, order_time))

struct Payment {
  std::int64_t order_id = 0;
  std::int64_t paid = 0;
  flow::Timestamp pay_time;
  /// A quarter of the orders are never paid.
  bool made = false;
};
BOOST_DESCRIBE_STRUCT(Payment, (), (order_id, paid, pay_time, made))

class Events {
 public:
  explicit Events(const Settings& settings)
      : seed_(settings.seed),
        keys_(settings.keys),
        rate_(settings.rate),
        hot_(settings.hot),
        late_(settings.late),
        disorder_(settings.disorder) {}

  Order order(std::uint64_t index) const {
    const std::uint64_t a = draw(2 * index + 1);
    const std::uint64_t b = draw(2 * index + 2);
    return {.order_id = static_cast<std::int64_t>(index),
            .user_id = scale(a >> 32, keys_),
            .product_id = scale(a & 0xFFFFFFFF, keys_),
            .amount = 1 + scale(b >> 32, 100'000),
            .order_time = time(index, b & 511)};
  }

  Order skewed_order(std::uint64_t index) const {
    Order order = this->order(index);
    const std::uint64_t c = flow::scramble(draw(2 * index + 2));
    const std::int64_t keeps_keys = scale((c & 0xFFFF) << 16, 100) >= hot_ ? 1 : 0;
    order.user_id *= keeps_keys;
    order.product_id *= keeps_keys;
    const std::int64_t earlier_by = scale(c & 0xFFFF0000, 100) < late_ ? 90'000 : 0;
    order.order_time = flow::Timestamp::from_millis(order.order_time.millis() - earlier_by + scale(c >> 32, disorder_));
    return order;
  }

  Payment payment(std::uint64_t index) const {
    const std::uint64_t b = draw(2 * index + 2);
    return {.order_id = static_cast<std::int64_t>(index),
            .paid = order(index).amount + static_cast<std::int64_t>(b >> 11 & 255),
            .pay_time = time(index, 2000 + (b >> 19 & 511)),
            .made = (b >> 9 & 3) != 0};
  }

 private:
  std::uint64_t draw(std::uint64_t number) const { return flow::scramble(seed_ + number * golden_gamma); }

  static std::int64_t scale(std::uint64_t fraction, std::uint64_t range) {
    return static_cast<std::int64_t>(fraction * range >> 32);
  }

  flow::Timestamp time(std::uint64_t index, std::uint64_t delay) const {
    constexpr std::uint64_t start_of_2026 = 1'767'225'600'000;
    return flow::Timestamp::from_millis(static_cast<std::int64_t>(start_of_2026 + index * 1000 / rate_ + delay));
  }

  std::uint64_t seed_;
  std::uint64_t keys_;
  std::uint64_t rate_;
  std::int64_t hot_;
  std::int64_t late_;
  std::uint64_t disorder_;
};

}  // namespace bench
