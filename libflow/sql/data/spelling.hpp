#pragma once

#include <span>
#include <string>
#include <string_view>

namespace flow::sql {

/// Changes ASCII letters only, as suits keywords.
std::string in_capitals(std::string_view word);

/// `\n  Did you mean 'nearest'?`, or nothing if none of the `known` words is near.
std::string did_you_mean(std::string_view word, std::span<const std::string> known);

}  // namespace flow::sql
