#include "actors/storage/executable_cache.hpp"

#include <array>
#include <map>
#include <openssl/evp.h>
#include <ranges>

#include <fmt/format.h>

#include "actors/storage/user_folders.hpp"
#include "libflow/error.hpp"
#include "libflow/platform/environment.hpp"
#include "messages/dispatcher_messages.hpp"

namespace flow {
namespace {

namespace fs = std::filesystem;

using Digest = std::array<unsigned char, 32>;

/// A file that is still unfinished after this long was left by a crash.
constexpr std::chrono::hours longest_arrival{1};

}  // namespace

Bytes read_chunk(const fs::path& file, std::uint64_t offset) {
  Bytes chunk(chunk_bytes, '\0');
  chunk.resize(local_file_system().open(file)->read_at(offset, chunk));
  return chunk;
}

Executable identify_executable(const fs::path& file) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hasher(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(hasher.get(), EVP_sha256());
  std::uint64_t bytes = 0;
  for (Bytes chunk; !(chunk = read_chunk(file, bytes)).empty(); bytes += chunk.size())
    EVP_DigestUpdate(hasher.get(), chunk.data(), chunk.size());
  Digest digest{};
  EVP_DigestFinal(hasher.get(), digest.data(), nullptr);
  return {fmt::format("{:02x}", fmt::join(digest, "")), bytes};
}

ExecutableCache::Arrival::Arrival(const ExecutableCache& cache, Executable executable)
    : executable_(std::move(executable)),
      target_(cache.path_of(executable_)),
      unfinished_(cache.folder_ / fmt::format(".{:016x}", real_environment().random.next())) {
  if (executable_.bytes > max_executable_bytes) {
    throw Error(fmt::format("the executable has {} MiB, and a cluster takes at most {}\n  Strip its debug information.",
                            executable_.bytes >> 20, max_executable_bytes >> 20));
  }
  create_private_folder(cache.folder_);
  file_ = local_file_system().create(unfinished_);
}

ExecutableCache::Arrival::~Arrival() {
  std::error_code already_gone;
  fs::remove(unfinished_, already_gone);
}

bool ExecutableCache::Arrival::add(std::string_view chunk) {
  file_->append(chunk);
  received_ += chunk.size();
  if (!chunk.empty() && received_ < executable_.bytes) return false;
  file_->sync();
  file_.reset();
  if (identify_executable(unfinished_).hash != executable_.hash)
    throw Error("the executable did not arrive with the hash that it was offered with");
  fs::permissions(unfinished_, fs::perms::owner_all);
  fs::rename(unfinished_, target_);
  local_file_system().sync_folder(target_.parent_path());
  return true;
}

ExecutableCache::ExecutableCache(const fs::path& folder) : folder_(fs::absolute(folder)) {
  create_private_folder(folder_);
}

fs::path ExecutableCache::path_of(const Executable& executable) const {
  const std::string& hash = executable.hash;
  if (hash.size() != 2 * sizeof(Digest) || hash.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw Error("an executable must be named by its SHA-256 hash");
  return folder_ / hash;
}

bool ExecutableCache::has(const Executable& executable) const {
  std::error_code missing;
  fs::last_write_time(path_of(executable), fs::file_time_type::clock::now(), missing);
  return !missing;
}

void ExecutableCache::prune(const std::set<std::string>& hashes_in_use) const {
  // Another process may be pruning too.
  std::error_code gone;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> unused;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, gone)) {
    const std::string name = entry.path().filename();
    const fs::file_time_type used = entry.last_write_time(gone);
    if (name.starts_with('.')) {
      if (used < fs::file_time_type::clock::now() - longest_arrival) fs::remove(entry, gone);
    } else if (name.size() == 2 * sizeof(Digest) && !hashes_in_use.contains(name)) {
      unused.emplace(used, entry);
    }
  }
  for (const auto& [used, path] : unused | std::views::drop(most_kept)) fs::remove(path, gone);
}

}  // namespace flow
