#pragma once

#include <cstdint>
#include <vector>

#include "libflow/error.hpp"
#include "libflow/formats/file_splits.hpp"

namespace flow {

/// Readies the remainders of a job's splits, in their first order, for reading on after a pause. What was unread may
/// have been edited, and a file may have been renamed. Splits for new rows and new files are added at the end.
/// Throws an `Error` that names the file if what was read has changed or moved.
void fit_to_current_files(FileSystem& files, const FileInput& input, const Schema& schema, const TimeZone& zone,
                          std::vector<FileSplit>& splits);

/// The range with the hash that its bytes have now.
ReadRange hashed(const formats::OpenFile& file, std::uint64_t begin, std::uint64_t end);
bool is_unchanged(const formats::OpenFile& file, const ReadRange& range);

/// A file is not as the job read it.
class FileChanged : public Error {
 public:
  using Error::Error;
};
[[noreturn]] void refuse_changed(const std::string& path);

/// Where new rows start in a file that has grown since it was read to its `old_end`. Throws an `Error` if the last row
/// had no line end, and has become longer.
std::uint64_t start_of_new_rows(const formats::OpenFile& file, std::uint64_t old_end);

}  // namespace flow
