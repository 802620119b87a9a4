#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "messages/timestamp.hpp"

namespace flow::advice {

/// `1 record`, `1,042 records`
std::string counted(std::uint64_t number, std::string_view noun);
/// Only nothing is `0%`, and only all is `100%`.
std::string percent(std::uint64_t part, std::uint64_t whole);
/// To three digits: `204ms`, `6.07s`, `1.51min`.
std::string rounded(Duration span);

}  // namespace flow::advice
