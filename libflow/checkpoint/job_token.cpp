#include "libflow/checkpoint/job_token.hpp"

#include <algorithm>
#include <filesystem>

#include "libflow/report/job_words.hpp"

namespace flow {
namespace {

constexpr const char* prefix = ".job-";

bool is_token(const FileInfo& file) { return std::filesystem::path(file.path).filename().string().starts_with(prefix); }

}  // namespace

std::string token_path(const std::string& folder, JobId job) {
  return std::filesystem::path(folder) / (prefix + to_string(job));
}

void leave_token(FileSystem& files, const std::string& folder, FolderAccess access, JobId job) {
  create_durable_folder(files, folder, access);
  if (!files.find(token_path(folder, job))) files.create(token_path(folder, job));
  files.sync_folder(folder);
}

bool has_only_token_of(FileSystem& files, const std::string& folder, JobId job) {
  return files.find(token_path(folder, job)) && std::ranges::count_if(files.list(folder), is_token) == 1;
}

}  // namespace flow
