#include "actors/command_line/shell_words.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "libflow/secret_names.hpp"

namespace flow {

std::string quoted_for_shell(const std::string& word) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-+=.,:/@%").contains(static_cast<char>(letter));
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string shown_as_command(std::span<const std::string> words) {
  std::string command;
  bool secret_comes = false;
  for (std::string word : words) {
    const std::size_t equals = word.find('=');
    if (std::exchange(secret_comes, false) && !word.starts_with("--")) {
      word = "SECRET";
    } else if (word.starts_with("--") && names_a_secret(std::string_view(word).substr(0, equals))) {
      secret_comes = equals == std::string::npos;
      if (!secret_comes) word = word.substr(0, equals) + "=SECRET";
    }
    if (!command.empty()) command += ' ';
    command += quoted_for_shell(word);
  }
  return command;
}

}  // namespace flow
