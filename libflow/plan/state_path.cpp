#include "libflow/plan/state_path.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

namespace flow {

std::string state_path(const Job& job, const Options& options) {
  std::vector<std::string> identity = job.arguments();
  identity.push_back(job.name());
  for (const Node& node : job.plan().nodes()) {
    if (node.source && node.source->traits().path) identity.push_back(*node.source->traits().path);
    if (node.sink && node.sink->life == OutputLife::durable) identity.push_back(node.sink->destination);
  }
  const auto fingerprint = static_cast<std::uint32_t>(scramble(digest(identity)));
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
