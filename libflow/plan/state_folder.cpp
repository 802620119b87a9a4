#include "libflow/plan/state_folder.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

namespace flow {

std::string state_folder(const Job& job, const Options& options) {
  const auto fingerprint = static_cast<std::uint32_t>(scramble(digest(std::pair(job.name(), job.arguments()))));
  return std::filesystem::path(options.state_dir) / fmt::format("{}-{:08x}", as_file_name(job.name()), fingerprint);
}

std::string as_file_name(std::string_view name) {
  constexpr std::size_t longest = 80;
  std::string safe(name.substr(0, longest));
  const auto plain = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_' || letter == '-';
  };
  std::ranges::replace_if(safe, std::not_fn(plain), '-');
  return safe;
}

}  // namespace flow
