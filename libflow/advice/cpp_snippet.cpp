#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "libflow/advice/disorder_meter.hpp"
#include "libflow/advice/snippets.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/field_names.hpp"
#include "libflow/formats/values/printable.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow::advice {
namespace {

using namespace std::chrono_literals;

std::string literal(std::string_view text) {
  const bool is_printable = printable(text) == text;
  std::string code = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') code += '\\';
    const bool is_plain = is_printable || (byte >= ' ' && byte <= '~');
    code += is_plain ? std::string(1, byte) : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  }
  return code + '"';
}

/// To C++, `2d` is the second of a month.
std::string literal(Duration span) {
  return span > 0ms && span % 24h == 0ms ? fmt::format("{}h", span / 1h) : to_string(span);
}

bool is_letter(char c) { return formats::to_lower(c) >= 'a' && formats::to_lower(c) <= 'z'; }

/// The member that binds to a column by its name alone, such as `invoice_date` to `InvoiceDate`, if there is one.
std::optional<std::string> member_for(std::string_view name) {
  constexpr std::array<std::string_view, 16> likely_keywords = {
      "auto", "case", "class",   "default", "delete", "double", "export",   "float",
      "int",  "long", "private", "new",     "public", "return", "operator", "template"};
  std::string member;
  for (char previous = '_'; const char c : name) {
    const bool separates = std::string_view(" _.-").contains(c);
    if (!separates && !is_letter(c) && !formats::is_digit(c)) return std::nullopt;
    const bool starts_word = c != formats::to_lower(c) && previous == formats::to_lower(previous);
    if ((separates || starts_word) && !member.empty() && member.back() != '_') member += '_';
    if (!separates) member += formats::to_lower(c);
    previous = c;
  }
  if (member.empty() || !is_letter(member.front())) return std::nullopt;
  return std::ranges::contains(likely_keywords, member) ? member + '_' : member;
}

}  // namespace

std::string as_cpp(const Recommendation& recommendation, bool needs_max_jump, const TimeColumn& column) {
  std::string source = column.path.empty() ? "source.header(false)" : "source";
  std::string field = column.path.empty() ? "time" : "";
  for (const std::string& key : column.path) {
    const std::optional<std::string> member = member_for(key);
    field = formats::join_path(field, member.value_or(&key == &column.path.back() ? "time" : "part"));
    if (!member) source += fmt::format(".column({}, {})", literal(field), literal(key));
  }
  if (!column.format.time_format.empty()) source += fmt::format(".time_format({})", literal(column.format.time_format));

  std::string strategy = column.path.size() > 1
                             ? fmt::format("flow::event_time([](const Event& event) {{ return event.{}; }})", field)
                             : fmt::format("flow::event_time(&Event::{})", field);
  if (const auto delay = recommendation.delay)
    strategy += *delay == 0ms ? ".in_order()" : fmt::format(".out_of_order({})", literal(*delay));
  if (needs_max_jump) strategy += fmt::format(".max_jump({})", literal(wild_jump));

  std::string code = fmt::format("auto events = job.read({},\n                       {});", source, strategy);
  if (recommendation.allowed_lateness > 0ms)
    code +=
        fmt::format("\n// After each .window(...): .allowed_lateness({})", literal(recommendation.allowed_lateness));
  return code;
}

}  // namespace flow::advice
