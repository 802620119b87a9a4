#include "libflow/connectors/sink_model.hpp"

#include <ranges>

#include "libflow/simulation/mount.hpp"

namespace flow {
namespace {

void append_lines(FileSystem& files, const FileInfo& file, std::vector<std::string>& lines) {
  std::string text(file.size, '\0');
  files.open(file.path)->read_at(0, text);
  if (text.ends_with('\n')) text.pop_back();
  for (const auto line : std::views::split(text, '\n')) lines.emplace_back(line.begin(), line.end());
}

void append_lines_below(FileSystem& files, const std::string& folder, std::vector<std::string>& lines) {
  for (const FileInfo& entry : files.list(folder)) {
    if (entry.path[entry.path.rfind('/') + 1] == '.') continue;
    entry.kind == FileKind::folder ? append_lines_below(files, entry.path, lines) : append_lines(files, entry, lines);
  }
}

}  // namespace

RowReader lines_in(std::string folder) {
  return [folder = std::move(folder)](FileSystem& files) {
    std::vector<std::string> lines;
    if (files.find(folder)) append_lines_below(files, folder, lines);
    return lines;
  };
}

void reach_outside(const OperatorContext& context) {
  if (const auto* mount = dynamic_cast<const Mount*>(&context.environment.files)) mount->reach_outside();
}

}  // namespace flow
