#include "actors/storage/log_file.hpp"

#include <fstream>
#include <iterator>
#include <utility>

#include <fmt/chrono.h>

namespace flow {

void LogFile::append(std::string_view text) const {
  std::ofstream out(path_, std::ios::app);
  out << text << std::flush;
  std::error_code ignored;
  if (out && std::cmp_greater_equal(static_cast<std::streamoff>(out.tellp()), full_bytes))
    std::filesystem::rename(path_, older(), ignored);
}

std::string LogFile::read() const {
  std::string text;
  for (const std::filesystem::path& part : {older(), path_}) {
    std::ifstream in(part);
    text.append(std::istreambuf_iterator<char>(in), {});
  }
  return text;
}

void LogFile::remove() const {
  std::error_code ignored;
  std::filesystem::remove(older(), ignored);
  std::filesystem::remove(path_, ignored);
}

std::string log_line(std::string_view text) {
  return fmt::format("{:%F %T}Z {}\n", fmt::gmtime(std::time(nullptr)), text);
}

}  // namespace flow
