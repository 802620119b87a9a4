#pragma once

#include <map>
#include <string>
#include <string_view>

namespace flow {

/// A sample's labels, as Prometheus writes them between braces.
class Labels {
 public:
  /// `value` may hold any bytes.
  [[nodiscard]] Labels with(std::string_view name, std::string_view value) const;
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Prometheus' text format. Samples may come in any order, and are written metric by metric.
class Exposition {
 public:
  /// A metric is a counter if its name ends in `_total`, and otherwise a gauge.
  void add(std::string_view name, std::string_view help, const Labels& labels, double value);
  /// `part` is `_bucket`, `_sum` or `_count`.
  void add_to_histogram(std::string_view name, std::string_view part, std::string_view help, const Labels& labels,
                        double value);

  std::string text() const;

 private:
  std::string& lines_of(std::string_view name, std::string_view type, std::string_view help);

  std::map<std::string, std::string, std::less<>> metrics_;
};

}  // namespace flow
