#include "libflow/checkpoint/stored_file.hpp"

#include <fmt/core.h>

#include "libflow/state/key_hash.hpp"

namespace flow {
namespace {

constexpr std::string_view magic = "flowstat";
constexpr std::size_t header_bytes = magic.size() + 2 * sizeof(std::uint32_t);
constexpr std::size_t index_entry_bytes = 2 * sizeof(std::uint64_t);
/// Smaller blocks are gathered into one write.
constexpr std::size_t large_block = 64 << 10;

[[noreturn]] void refuse_damaged(const std::string& path, std::string_view sign) {
  throw Error(fmt::format(
      "{} is damaged: {}\n  Put back a good copy, start from a savepoint with -s, or start over with --fresh.", path,
      sign));
}

}  // namespace

void write_stored_file(FileSystem& files, const std::string& path, std::span<const Bytes> blocks) {
  Bytes pending(magic);
  serialize(std::pair(state_format_version, static_cast<std::uint32_t>(blocks.size())), pending);
  for (const Bytes& block : blocks) serialize(std::pair(std::uint64_t{block.size()}, hash_text(block)), pending);

  const auto file = files.create(path);
  for (const Bytes& block : blocks) {
    if (block.size() < large_block && pending.size() < large_block) {
      pending += block;
      continue;
    }
    file->append(std::exchange(pending, {}));
    file->append(block);
  }
  file->append(pending);
  file->sync();
}

std::vector<Bytes> read_stored_file(FileSystem& files, const std::string& path, std::size_t first, std::size_t end) {
  const std::optional<FileInfo> info = files.find(path);
  if (!info) refuse_damaged(path, "it is missing");
  const auto file = files.open(path);
  std::uint64_t offset = 0;
  const auto next = [&](std::uint64_t size, bool wanted = true) {
    if (size > info->size - offset) refuse_damaged(path, "it ends too early");
    Bytes bytes(wanted ? size : 0, '\0');
    if (!bytes.empty()) bytes.resize(file->read_at(offset, bytes));
    offset += size;
    return bytes;
  };

  if (next(magic.size()) != magic) refuse_damaged(path, "it does not start as flow's state files do");
  const auto [version, count] = from_bytes<std::pair<std::uint32_t, std::uint32_t>>(next(header_bytes - magic.size()));
  if (version != state_format_version) {
    throw Error(
        fmt::format("{} is of format {}, and this version of flow reads format {}\n  Use the version that wrote it.",
                    path, version, state_format_version));
  }
  const Bytes index = next(count * index_entry_bytes);
  std::vector<Bytes> blocks;
  for (Deserializer entries(index); !entries.at_end();) {
    const auto [size, checksum] = entries.read<std::pair<std::uint64_t, std::uint64_t>>();
    const bool wanted = blocks.size() >= first && blocks.size() < end;
    blocks.push_back(next(size, wanted));
    if (wanted && hash_text(blocks.back()) != checksum) refuse_damaged(path, "a checksum does not match");
  }
  if (offset != info->size || blocks.empty()) refuse_damaged(path, "its size is not what its index says");
  return blocks;
}

}  // namespace flow
