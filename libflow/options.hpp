#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "libflow/time/time_zone.hpp"

namespace flow {

enum class OnBadRecord : std::uint8_t { stop, reject };

/// What a file sink does when its folder already holds files.
enum class IfOutputExists : std::uint8_t { refuse, append, overwrite };

/// How a job is run. `flow::main` fills these from the command line.
struct Options {
  /// Subtasks of each source, and of each operator after a shuffle, that does not set its own;
  /// 0 means one for each core, up to 16.
  std::uint32_t parallelism = 0;
  /// Treat the input as one finite batch: windows wait for its end, and nothing is late.
  bool batch = false;
  /// How times without a zone are read, and how all times are written.
  TimeZone time_zone = {};
  OnBadRecord on_bad_record = OnBadRecord::stop;
  IfOutputExists if_output_exists = IfOutputExists::refuse;
  /// Holds each job's state folder, which is made only when there is something to keep.
  std::string state_dir = ".flow";
  /// Records in a batch; 0 picks 1,024 to 4,096 by their size. Results never depend on it.
  std::uint32_t batch_size = 0;
  /// From the end of one checkpoint to the start of the next. Zero leaves only the one that ends the job.
  Duration checkpoint_interval = std::chrono::seconds(5);
  /// The folder of a savepoint or a checkpoint to start from.
  std::string from_savepoint = {};
  /// Start over, even if there is an unfinished run to resume.
  bool fresh = false;
  /// Serves the dashboard and the metrics of a local job on this port of loopback; 0 picks a free one.
  std::optional<std::uint16_t> web_port = {};
};

}  // namespace flow
