#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "libflow/connectors/format_options.hpp"

namespace flow {

struct FileSettings {
  struct Replay {
    double speed = 1;
    /// Empty for the record's only `Timestamp`.
    std::string field = {};
  };

  FileInput input;
  // At most one of these is set.
  std::optional<Duration> watch = {};
  bool follow = false;
  std::optional<Replay> replay = {};
};

std::shared_ptr<const RecordInput> make_input(const FileSettings& settings, const Schema& schema);

/// Reads CSV or JSON Lines into `T`. What is not set here is worked out from each file.
template <class T>
class FileSource final : public FormatOptions<T, FileSource<T>, FileSettings> {
 public:
  explicit FileSource(FileSettings settings) : FileSource::FormatOptions(std::move(settings)) {}

  /// What the text is in, if not UTF-8, by a name that iconv knows: `windows-1252`, `UTF-16`.
  [[nodiscard]] FileSource encoding(std::string name) const {
    return this->with(&FileInput::encoding, std::move(name));
  }
  /// Larger files are cut into splits, which are read in parallel. The default is 64 MiB.
  [[nodiscard]] FileSource split_bytes(std::uint64_t bytes) const { return this->with(&FileInput::split_bytes, bytes); }

  /// Never ends, but looks this often for new files and for new rows in the old ones.
  [[nodiscard]] FileSource watched(Duration interval = std::chrono::milliseconds(500)) const {
    return this->with(&FileSettings::watch, interval);
  }
  /// Never ends, but reads one file as it grows, through its rotations.
  [[nodiscard]] FileSource followed() const { return this->with(&FileSettings::follow, true); }
  /// Holds each record back until its time has come, on a clock that starts at the first record and runs `speed` times
  /// as fast as the real one. `field` names the time, if the record has several.
  [[nodiscard]] FileSource replayed(double speed = 1, std::string field = {}) const {
    return this->with(&FileSettings::replay, FileSettings::Replay{speed, std::move(field)});
  }
};

/// The records in a file, in all files below a folder, or in those that a pattern such as `logs/**/*.csv.gz` matches.
template <class T>
FileSource<T> files(std::string path) {
  return FileSource<T>(FileSettings{{.path = std::move(path)}});
}

}  // namespace flow
