#include "actors/web/exposition.hpp"

#include <cmath>

#include <fmt/core.h>

#include "libflow/formats/values/utf8.hpp"

namespace flow {
namespace {

std::string number(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "+Inf" : "-Inf";
  return fmt::format("{}", value);
}

std::string sample(std::string_view name, std::string_view part, const Labels& labels, double value) {
  if (labels.text().empty()) return fmt::format("{}{} {}\n", name, part, number(value));
  return fmt::format("{}{}{{{}}} {}\n", name, part, labels.text(), number(value));
}

}  // namespace

Labels Labels::with(std::string_view name, std::string_view value) const {
  Labels more = *this;
  std::string& text = more.text_;
  text += fmt::format("{}{}=\"", text.empty() ? "" : ",", name);
  for (const char byte : formats::as_valid_utf8(value)) {
    if (byte == '\\' || byte == '"' || byte == '\n') text += '\\';
    text += byte == '\n' ? 'n' : byte;
  }
  text += '"';
  return more;
}

void Exposition::add(std::string_view name, std::string_view help, const Labels& labels, double value) {
  lines_of(name, name.ends_with("_total") ? "counter" : "gauge", help) += sample(name, "", labels, value);
}

void Exposition::add_to_histogram(std::string_view name, std::string_view part, std::string_view help,
                                  const Labels& labels, double value) {
  lines_of(name, "histogram", help) += sample(name, part, labels, value);
}

std::string& Exposition::lines_of(std::string_view name, std::string_view type, std::string_view help) {
  if (const auto known = metrics_.find(name); known != metrics_.end()) return known->second;
  return metrics_[std::string(name)] = fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

std::string Exposition::text() const {
  std::string text;
  for (const auto& [name, lines] : metrics_) text += lines;
  return text;
}

}  // namespace flow
