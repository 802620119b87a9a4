#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "libflow/connectors/format_options.hpp"
#include "libflow/platform/inflow.hpp"

namespace flow {

struct PipeSettings {
  /// Its path is what messages call the input.
  FileInput input;
  /// Called once, when the job first reads.
  std::function<std::unique_ptr<Inflow>()> open;
  bool is_standard_input = false;
};

PipeSettings standard_input_settings();
PipeSettings socket_settings(const std::string& host, std::uint16_t port);
std::shared_ptr<const RecordInput> make_input(const PipeSettings& settings, const Schema& schema);

/// CSV, JSON Lines or text that comes only once. What was read after the last checkpoint is lost with the process.
template <class T>
class PipedSource final : public FormatOptions<T, PipedSource<T>, PipeSettings> {
 public:
  explicit PipedSource(PipeSettings settings) : PipedSource::FormatOptions(std::move(settings)) {}
};

/// Standard input, until it ends. A job can read it only once, and not on a cluster.
template <class T>
PipedSource<T> standard_input() {
  return PipedSource<T>(standard_input_settings());
}

/// What a TCP server sends, until it closes the connection.
template <class T>
PipedSource<T> socket(const std::string& host, std::uint16_t port) {
  return PipedSource<T>(socket_settings(host, port));
}

}  // namespace flow
