#include <algorithm>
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

/// Eight lower-case hex digits, in the order of memory on a little-endian machine.
std::uint64_t hex_digits(std::uint32_t bits) {
  std::uint64_t nibbles = bits;
  nibbles = (nibbles | nibbles << 16) & 0x0000FFFF0000FFFF;
  nibbles = (nibbles | nibbles << 8) & 0x00FF00FF00FF00FF;
  nibbles = (nibbles | nibbles << 4) & 0x0F0F0F0F0F0F0F0F;
  const std::uint64_t letters = (nibbles + 0x0606060606060606) >> 4 & 0x0101010101010101;
  return __builtin_bswap64(nibbles + 0x3030303030303030 + letters * ('a' - '0' - 10));
}

void write_sku(std::int64_t product_id, std::size_t prefix, std::string& sku) {
  const std::uint64_t bits = flow::scramble(static_cast<std::uint64_t>(product_id) + golden_gamma);
  const std::array digits{hex_digits(bits >> 32), hex_digits(bits)};
  if (sku.size() != prefix + 20) sku.resize(prefix + 20);
  char* const name = std::ranges::copy(std::string_view("sku-"), std::fill_n(sku.data(), prefix, '/')).out;
  std::memcpy(name, digits.data(), sizeof digits);
}

std::uint64_t fnv1a(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

}  // namespace

void strings(flow::Job& job, const Settings& settings, Checksum& checksum) {
  const auto sell = [prefix = settings.prefix](const Order& order, Sold& sold) {
    write_sku(order.product_id, prefix, sold.sku);
    sold.order_time = order.order_time;
  };
  const auto rows =
      read_orders<Sold>(job, settings, sell).key_by(&Sold::sku).window(flow::tumbling(1min)).aggregate(flow::count());
  write_checksum(rows, checksum,
                 [](const auto& row) { return row_hash(fnv1a(row.key), row.window_start.millis(), row.value); });
}

}  // namespace bench
