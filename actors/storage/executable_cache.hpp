#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "libflow/platform/file_system.hpp"
#include "messages/ids.hpp"
#include "messages/launch.hpp"

namespace flow {

/// Reads the whole file.
Executable identify_executable(const std::filesystem::path& file);
Bytes read_chunk(const std::filesystem::path& file, std::uint64_t offset);

/// A folder of programs, each named by its hash. Several processes may share one. All calls block, and may throw.
class ExecutableCache {
 public:
  /// Besides those that are in use.
  static constexpr std::size_t most_kept = 8;

  /// An executable on its way in. It gets its name only once it is whole, and has the hash that was promised.
  class Arrival {
   public:
    /// Throws an `Error` if the executable is too large.
    Arrival(const ExecutableCache& cache, Executable executable);
    Arrival(const Arrival&) = delete;
    Arrival& operator=(const Arrival&) = delete;
    ~Arrival();

    const Executable& executable() const { return executable_; }
    std::uint64_t received() const { return received_; }
    /// Returns whether that was the last chunk.
    bool add(std::string_view chunk);

   private:
    Executable executable_;
    std::filesystem::path target_;
    std::filesystem::path unfinished_;
    std::unique_ptr<OutputFile> file_;
    std::uint64_t received_ = 0;
  };

  explicit ExecutableCache(const std::filesystem::path& folder);

  std::filesystem::path path_of(const Executable& executable) const;
  /// Counts as a use.
  bool has(const Executable& executable) const;
  /// Removes those that have gone unused for the longest.
  void prune(const std::set<std::string>& hashes_in_use) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace flow
