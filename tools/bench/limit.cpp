// The workloads of README.md as plain single-threaded loops: the reference answers, and a yardstick
// for what one core does with no framework and no checkpoints.

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>
#include <print>
#include <stdexcept>
#include <string>
#include <string_view>
#include <sys/resource.h>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/container/string.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <simdjson.h>

namespace {

namespace fs = std::filesystem;
using i64 = std::int64_t;
using u64 = std::uint64_t;
template <class Value>
using ById = boost::unordered_flat_map<i64, Value>;

constexpr u64 golden_gamma = 0x9E3779B97F4A7C15;
constexpr i64 epoch = 1'767'225'600'000;  // 2026-01-01 00:00:00 UTC
constexpr i64 one_second = 1000;
constexpr i64 one_minute = 60 * one_second;
constexpr i64 end_of_time = std::numeric_limits<i64>::max();

struct Options {
  u64 seed = 1, events = 0, keys = 0, rate = 100'000, files = 4;
  bool json = false;
  fs::path input = "input", output = "output";
};

// ---- Input and checksum

u64 mix(u64 z) {
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

// An order and its payment.
struct Event {
  i64 order_id, user_id, product_id, amount, time;
  bool has_payment;
  i64 paid, pay_time;
};

inline Event make_event(const Options& o, u64 i) {
  const u64 a = mix(o.seed + (2 * i + 1) * golden_gamma);
  const u64 b = mix(o.seed + (2 * i + 2) * golden_gamma);
  const i64 base = epoch + static_cast<i64>(i * 1000 / o.rate);
  const i64 amount = 1 + static_cast<i64>((b >> 32) * 100'000 >> 32);
  return {.order_id = static_cast<i64>(i),
          .user_id = static_cast<i64>((a >> 32) * o.keys >> 32),
          .product_id = static_cast<i64>((a & 0xFFFFFFFF) * o.keys >> 32),
          .amount = amount,
          .time = base + static_cast<i64>(b & 511),
          .has_payment = (b >> 9 & 3) != 0,
          .paid = amount + static_cast<i64>(b >> 11 & 255),
          .pay_time = base + 2000 + static_cast<i64>(b >> 19 & 511)};
}

// Eight lower-case hex digits, in memory order on a little-endian machine.
u64 hex8(std::uint32_t bits) {
  u64 x = bits;
  x = (x | x << 16) & 0x0000FFFF0000FFFF;
  x = (x | x << 8) & 0x00FF00FF00FF00FF;
  x = (x | x << 4) & 0x0F0F0F0F0F0F0F0F;
  const u64 letters = (x + 0x0606060606060606) >> 4 & 0x0101010101010101;
  return __builtin_bswap64(x + 0x3030303030303030 + letters * ('a' - '0' - 10));
}

std::array<char, 20> make_sku(i64 product_id) {
  const u64 bits = mix(static_cast<u64>(product_id) + golden_gamma);
  const std::array digits{hex8(static_cast<std::uint32_t>(bits >> 32)), hex8(static_cast<std::uint32_t>(bits))};
  std::array<char, 20> text{'s', 'k', 'u', '-'};
  std::memcpy(&text[4], digits.data(), sizeof digits);
  return text;
}

u64 fnv1a(std::string_view text) {
  u64 hash = 0xCBF29CE484222325;
  for (unsigned char c : text) hash = (hash ^ c) * 0x100000001B3;
  return hash;
}

struct Result {
  u64 rows = 0, checksum = 0;

  void add(auto... fields) {
    u64 hash = 0;
    ((hash = mix(hash + u64(fields) + golden_gamma)), ...);
    checksum += hash;
    ++rows;
  }
};

// Plays the events in index order, with a watermark after every 1,024 and at the end.
void play(const Options& o, auto on_event, auto on_watermark) {
  for (u64 i = 0; i < o.events;) {
    for (const u64 end = std::min(o.events, i + 1024); i < end; ++i) on_event(make_event(o, i));
    on_watermark(make_event(o, i - 1).time - one_second);
  }
  on_watermark(end_of_time);
}

// One Content for each open tumbling window.
template <i64 Size, class Content>
class Windows {
 public:
  Content& at(i64 time) {
    if (static_cast<u64>(time - recent_start_) >= static_cast<u64>(Size)) [[unlikely]] {
      recent_start_ = time / Size * Size;
      recent_ = &open_[recent_start_];
    }
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): no time is negative, so the first call sets it.
    return *recent_;
  }

  // Calls fire(start, content) for the windows that the watermark completes, oldest first.
  void close(i64 watermark, auto fire) {
    while (!open_.empty() && open_.begin()->first + Size - 1 <= watermark) {
      auto window = open_.extract(open_.begin());
      recent_start_ = -Size;
      fire(window.key(), window.mapped());
    }
  }

 private:
  std::map<i64, Content> open_;
  i64 recent_start_ = -Size;
  Content* recent_ = nullptr;
};

// ---- Generated workloads

Result tumbling(const Options& o) {
  struct Totals {
    i64 count = 0, sum = 0;
  };
  Result result;
  Windows<one_minute, ById<Totals>> windows;
  play(
      o,
      [&](const Event& e) {
        if (e.amount % 3 != 0) return;
        Totals& totals = windows.at(e.time)[e.product_id];
        ++totals.count;
        totals.sum += e.amount + e.amount / 5;
      },
      [&](i64 watermark) {
        windows.close(watermark, [&](i64 start, const auto& products) {
          for (const auto& [product, totals] : products) result.add(product, start, totals.count, totals.sum);
        });
      });
  return result;
}

Result sliding(const Options& o) {
  constexpr i64 slide = 10 * one_second;
  constexpr i64 size = 10 * one_minute;
  struct Stats {
    i64 count = 0, sum = 0, max = 0;
    void add(const Stats& s) { count += s.count, sum += s.sum, max = std::max(max, s.max); }
  };
  Result result;
  Windows<slide, ById<Stats>> slices;   // an event updates one slice; a complete slice, 60 windows
  Windows<slide, ById<Stats>> windows;  // each filed under its last slice
  play(
      o, [&](const Event& e) { slices.at(e.time)[e.product_id].add({1, e.amount, e.amount}); },
      [&](i64 watermark) {
        slices.close(watermark, [&](i64 start, const auto& slice) {
          for (i64 last = start; last < start + size; last += slide) {
            auto& window = windows.at(last);
            for (const auto& [product, stats] : slice) window[product].add(stats);
          }
        });
        windows.close(watermark, [&](i64 last, const auto& products) {
          for (const auto& [product, s] : products) result.add(product, last + slide - size, s.count, s.sum, s.max);
        });
      });
  return result;
}

Result sessions(const Options& o) {
  constexpr i64 gap = 15 * one_second;
  struct Session {
    i64 start, end, count, sum;
  };
  Result result;
  ById<boost::container::small_vector<Session, 1>> users;
  Windows<one_second, std::vector<i64>> checks;  // one entry per user with an open session
  play(
      o,
      [&](const Event& e) {
        auto& open = users[e.user_id];
        Session merged{e.time, e.time + gap, 1, e.amount};
        if (open.empty()) checks.at(merged.end).push_back(e.user_id);
        for (auto s = open.begin(); s != open.end();) {
          if (s->start > merged.end || merged.start > s->end) {
            ++s;
            continue;
          }
          merged = {std::min(merged.start, s->start), std::max(merged.end, s->end), merged.count + s->count,
                    merged.sum + s->sum};
          s = open.erase(s);
        }
        open.push_back(merged);
      },
      [&](i64 watermark) {
        checks.close(watermark, [&](i64, const auto& due) {
          for (i64 user : due) {
            const auto entry = users.find(user);
            auto& open = entry->second;
            i64 next = end_of_time;
            for (auto s = open.begin(); s != open.end();) {
              if (s->end - 1 <= watermark) {
                result.add(user, s->start, s->end, s->count, s->sum);
                s = open.erase(s);
                continue;
              }
              next = std::min(next, s++->end);
            }
            if (open.empty()) {
              users.erase(entry);
            } else {
              checks.at(next).push_back(user);
            }
          }
        });
      });
  return result;
}

Result join(const Options& o) {
  struct Order {
    i64 user_id, amount;
  };
  struct Payment {
    i64 order_id, paid;
  };
  Result result;
  Windows<10 * one_second, ById<Order>> orders;  // order ids are unique
  Windows<10 * one_second, std::vector<Payment>> payments;
  play(
      o,
      [&](const Event& e) {
        orders.at(e.time).try_emplace(e.order_id, Order{e.user_id, e.amount});
        if (e.has_payment) payments.at(e.pay_time).push_back({e.order_id, e.paid});
      },
      [&](i64 watermark) {
        payments.close(watermark, [&](i64 start, const auto& window) {
          const auto& by_id = orders.at(start);
          for (const Payment& p : window) {
            const auto order = by_id.find(p.order_id);
            if (order != by_id.end()) result.add(p.order_id, order->second.user_id, order->second.amount, p.paid);
          }
        });
        orders.close(watermark, [](i64, const auto&) {});
      });
  return result;
}

Result keyed_state(const Options& o) {
  constexpr i64 level = 250'000;
  struct User {
    i64 total = 0, timer = 0, minutes = 0;
  };
  Result result;
  ById<User> users;
  Windows<one_minute, boost::unordered_flat_set<i64>> timers;
  play(
      o,
      [&](const Event& e) {
        User& user = users[e.user_id];
        const i64 before = user.total / level;
        user.total += e.amount;
        if (user.total / level != before) result.add(e.user_id, before + 1);
        const i64 timer = e.time / one_minute * one_minute + one_minute - 1;
        if (user.timer != timer) timers.at(user.timer = timer).insert(e.user_id);
      },
      [&](i64 watermark) {
        timers.close(watermark, [&](i64 start, const auto& due) {
          for (i64 user : due) result.add(user, start + one_minute - 1, ++users[user].minutes);
        });
      });
  return result;
}

Result strings(const Options& o) {
  using Key = boost::container::string;  // holds up to 22 bytes inline; std::string holds 15
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
    std::size_t operator()(const Key& key) const { return (*this)(std::string_view(key.data(), key.size())); }
  };
  Result result;
  Windows<one_minute, boost::unordered_flat_map<Key, i64, Hash, std::equal_to<>>> windows;
  play(
      o,
      [&](const Event& e) {
        const auto text = make_sku(e.product_id);
        const std::string_view sku(text.data(), text.size());
        auto& counts = windows.at(e.time);
        if (const auto count = counts.find(sku); count != counts.end())
          ++count->second;
        else
          counts.emplace(Key(sku.data(), sku.size()), 1);
      },
      [&](i64 watermark) {
        windows.close(watermark, [&](i64 start, const auto& counts) {
          for (const auto& [sku, count] : counts) result.add(fnv1a({sku.data(), sku.size()}), start, count);
        });
      });
  return result;
}

// ---- File workloads

template <class Integer = i64>
Integer parse_integer(std::string_view text) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) throw std::runtime_error("bad number: " + std::string(text));
  return value;
}

// "yyyy-MM-dd HH:mm:ss" with up to three fraction digits, in UTC.
i64 parse_time(std::string_view text) {
  using namespace std::chrono;
  if (text.size() < 19) throw std::runtime_error("bad timestamp: " + std::string(text));
  const auto digit = [&](std::size_t at) { return at < text.size() ? text[at] - '0' : 0; };
  const auto two = [&](std::size_t at) { return digit(at) * 10 + digit(at + 1); };
  const i64 day = sys_days(year(two(0) * 100 + two(2)) / two(5) / two(8)).time_since_epoch().count();
  return (((day * 24 + two(11)) * 60 + two(14)) * 60 + two(17)) * one_second +
         static_cast<i64>(two(20) * 10 + digit(22));
}

std::string format_time(i64 time) {
  const std::time_t seconds = time / one_second;
  std::array<char, 32> text{};
  const std::size_t size = std::strftime(text.data(), text.size(), "%F %T.", std::gmtime(&seconds));
  return std::string(text.data(), size) + std::to_string(1000 + time % one_second).substr(1);
}

// Takes the next CSV field off the line. The data has no commas or quotes inside fields.
std::string_view next_field(std::string_view& line) {
  std::string_view field = line.substr(0, line.find(','));
  line.remove_prefix(std::min(line.size(), field.size() + 1));
  return field.starts_with('"') ? field.substr(1, field.size() - 2) : field;
}

// Visits the lines of a folder's files, except hidden (uncommitted) ones. simdjson's padding
// follows every line.
void read_lines(const fs::path& folder, auto on_line) {
  constexpr std::size_t chunk = 1 << 18;
  std::vector<char> buffer(chunk + simdjson::SIMDJSON_PADDING);
  for (const auto& entry : fs::directory_iterator(folder)) {
    const char first = entry.path().filename().native().front();
    if (first == '.' || first == '_' || !entry.is_regular_file()) continue;
    std::ifstream file(entry.path(), std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + entry.path().string());
    std::string_view rest;
    while (file) {
      if (rest.size() == chunk) throw std::runtime_error("line too long in " + entry.path().string());
      std::char_traits<char>::move(buffer.data(), rest.data(), rest.size());
      file.read(buffer.data() + rest.size(), static_cast<std::streamsize>(chunk - rest.size()));
      rest = {buffer.data(), rest.size() + static_cast<std::size_t>(file.gcount())};
      for (std::size_t end; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1)) {
        on_line(rest.substr(0, end));
      }
    }
    if (!rest.empty()) on_line(rest);
  }
}

simdjson::padded_string_view padded(std::string_view line) {
  return simdjson::padded_string_view(line, line.size() + simdjson::SIMDJSON_PADDING);
}

std::ofstream create_file(const fs::path& folder, const std::string& stem, const Options& o) {
  fs::create_directories(folder);
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(folder / (stem + (o.json ? ".json" : ".csv")), std::ios::binary);
  return file;
}

void generate(const Options& o) {
  for (u64 part = 0; part < o.files; ++part) {
    std::ofstream file = create_file(o.input, "orders-" + std::to_string(part), o);
    for (u64 i = part; i < o.events; i += o.files) {
      const Event e = make_event(o, i);
      const auto text = make_sku(e.product_id);
      const std::string_view sku(text.data(), text.size());
      if (o.json) {
        file << R"({"order_id":)" << e.order_id << R"(,"user_id":)" << e.user_id << R"(,"product_id":)" << e.product_id
             << R"(,"amount":)" << e.amount << R"(,"order_time":")" << format_time(e.time) << R"(","sku":")" << sku
             << "\"}\n";
      } else {
        file << e.order_id << ',' << e.user_id << ',' << e.product_id << ',' << e.amount << ',' << format_time(e.time)
             << ',' << sku << '\n';
      }
    }
    file.close();
  }
}

// Sets o.events to the number of lines read.
Result files(Options& o) {
  Windows<one_minute, ById<i64>> windows;
  simdjson::ondemand::parser parser;
  o.events = 0;
  read_lines(o.input, [&](std::string_view line) {
    ++o.events;
    if (o.json) {
      simdjson::ondemand::document order = parser.iterate(padded(line));
      const i64 product = order["product_id"];
      const i64 amount = order["amount"];
      windows.at(parse_time(order["order_time"]))[product] += amount;
    } else {
      next_field(line);  // order_id
      next_field(line);  // user_id
      const i64 product = parse_integer(next_field(line));
      const i64 amount = parse_integer(next_field(line));
      windows.at(parse_time(next_field(line)))[product] += amount;
    }
  });
  Result result;
  std::ofstream file = create_file(o.output, "results", o);
  windows.close(end_of_time, [&](i64 start, const auto& products) {
    const std::string time = format_time(start);
    for (const auto& [product, total] : products) {
      result.add(product, start, total);
      if (o.json) {
        file << R"({"product_id":)" << product << R"(,"window_start":")" << time << R"(","total":)" << total << "}\n";
      } else {
        file << product << ',' << time << ',' << total << '\n';
      }
    }
  });
  file.close();
  return result;
}

Result checksum_output(const Options& o) {
  Result result;
  simdjson::ondemand::parser parser;
  read_lines(o.output, [&](std::string_view line) {
    if (o.json) {
      simdjson::ondemand::document row = parser.iterate(padded(line));
      const i64 product = row["product_id"];
      const i64 start = parse_time(row["window_start"]);
      const i64 total = row["total"];
      result.add(product, start, total);
    } else {
      const i64 product = parse_integer(next_field(line));
      const i64 start = parse_time(next_field(line));
      result.add(product, start, parse_integer(next_field(line)));
    }
  });
  return result;
}

// ---- Command line

struct Workload {
  std::string_view name;
  u64 keys, events;               // the same defaults as in flow-bench
  Result (*run)(const Options&);  // null for the file workloads
};

constexpr auto workloads = std::to_array<Workload>({
    {"tumbling", 10'000, 200'000'000, tumbling},
    {"sliding", 1'000, 90'000'000, sliding},
    {"sessions", 1'000'000, 4'000'000, sessions},
    {"join", 1'000'000, 5'000'000, join},
    {"keyed-state", 1'000'000, 30'000'000, keyed_state},
    {"strings", 100'000, 30'000'000, strings},
    {"csv", 10'000, 12'000'000, nullptr},
    {"json", 10'000, 12'000'000, nullptr},
});

constexpr const char* usage_text =
    "usage: limit WORKLOAD [--events N] [--seed S] [--keys K] [--rate R]\n"
    "       limit generate csv|json --input DIR [--events N] [--seed S] [--keys K] [--rate R] [--files F]\n"
    "       limit csv|json --input DIR --output DIR\n"
    "       limit checksum csv|json --output DIR";

void run(std::vector<std::string_view> args) {
  std::string_view command;
  if (!args.empty() && (args[0] == "generate" || args[0] == "checksum")) {
    command = args[0];
    args.erase(args.begin());
  }
  if (args.size() % 2 != 1) throw std::runtime_error(usage_text);
  const Workload* workload = std::ranges::find(workloads, args[0], &Workload::name);
  if (workload == workloads.end() || (!command.empty() && workload->run != nullptr)) {
    throw std::runtime_error(usage_text);
  }

  Options o{.events = workload->events, .keys = workload->keys, .json = workload->name == "json"};
  for (std::size_t i = 1; i < args.size(); i += 2) {
    const std::string_view name = args[i];
    const std::string_view value = args[i + 1];
    if (name == "--events")
      o.events = parse_integer<u64>(value);
    else if (name == "--seed")
      o.seed = parse_integer<u64>(value);
    else if (name == "--keys")
      o.keys = parse_integer<std::uint32_t>(value);
    else if (name == "--rate")
      o.rate = parse_integer<u64>(value);
    else if (name == "--files")
      o.files = parse_integer<u64>(value);
    else if (name == "--input")
      o.input = value;
    else if (name == "--output")
      o.output = value;
    else
      throw std::runtime_error(usage_text);
  }
  if (o.keys == 0 || o.rate == 0) throw std::runtime_error("--keys and --rate must be positive");

  if (command == "generate") {
    generate(o);
    return;
  }
  if (command == "checksum") {
    const Result result = checksum_output(o);
    std::println(R"({{"rows":{},"checksum":"{:016x}"}})", result.rows, result.checksum);
    return;
  }
  const auto start = std::chrono::steady_clock::now();
  const Result result = workload->run != nullptr ? workload->run(o) : files(o);
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::println(
      R"({{"workload":"{}","events":{},"seconds":{:.3f},"events_per_second":{:.0f},"rows":{},"checksum":"{:016x}","peak_rss_mb":{}}})",
      workload->name, o.events, seconds, static_cast<double>(o.events) / seconds, result.rows, result.checksum,
      usage.ru_maxrss / 1024);
}

}  // namespace

int main(int argc, char** argv) try { run({argv + 1, argv + argc}); } catch (const std::exception& error) {
  std::fputs((std::string(error.what()) + "\n").c_str(), stderr);
  return 2;
}
