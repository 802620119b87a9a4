#include <array>
#include <cstring>

#include "tools/bench/flow/workloads.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

struct Sold {
  std::string sku;
  flow::Timestamp order_time;
};
BOOST_DESCRIBE_STRUCT(Sold, (), (sku, order_time))

void sell(const Order& order, Sold& sold) {
  static constexpr auto digit_pairs = [] {
    constexpr std::string_view digits = "0123456789abcdef";
    std::array<std::array<char, 2>, 256> pairs{};
    for (std::size_t byte = 0; byte < pairs.size(); ++byte) pairs[byte] = {digits[byte >> 4], digits[byte & 15]};
    return pairs;
  }();
  const std::uint64_t bits = flow::scramble(static_cast<std::uint64_t>(order.product_id) + golden_gamma);
  std::array<char, 20> sku{'s', 'k', 'u', '-'};
  for (std::size_t byte = 0; byte < 8; ++byte)
    std::memcpy(&sku[18 - 2 * byte], &digit_pairs[bits >> 8 * byte & 255], 2);
  sold.sku.assign(sku.data(), sku.size());
  sold.order_time = order.order_time;
}

std::uint64_t fnv1a(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

}  // namespace

void strings(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto rows =
      read_orders<Sold>(job, settings, sell).key_by(&Sold::sku).window(flow::tumbling(1min)).aggregate(flow::count());
  write_checksum(rows, checksum,
                 [](const auto& row) { return row_hash(fnv1a(row.key), row.window_start.millis(), row.value); });
}

}  // namespace bench
