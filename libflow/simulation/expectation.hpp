#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace flow {

/// What a run has committed: for each sink's name, its rows, sorted.
using CommittedOutput = std::map<std::string, std::vector<std::string>>;

/// What all runs without faults have agreed on, and so what a run with faults must match.
class Expectation {
 public:
  explicit Expectation(CommittedOutput first);

  /// Takes in another run without faults. Whatever differs there is no longer expected.
  void allow(const CommittedOutput& other);
  /// The differences, in words. Empty if there are none.
  std::optional<std::string> check(const CommittedOutput& actual) const;
  /// One for each sink that is no longer compared row by row.
  std::vector<std::string> concessions() const;

 private:
  enum class Agreement : std::uint8_t { rows, number_of_rows, nothing };

  struct Sink {
    std::vector<std::string> rows;
    Agreement agreement = Agreement::rows;

    Agreement agreement_with(const std::vector<std::string>& other) const;
  };

  std::map<std::string, Sink> sinks_;
};

}  // namespace flow
