#pragma once

#include <span>
#include <string>

namespace flow {

/// As it is, if a shell would take it as one word.
std::string quoted_for_shell(const std::string& word);

/// A command for the user to paste, with `SECRET` for the value of each flag that is named like a password.
std::string shown_as_command(std::span<const std::string> words);

}  // namespace flow
