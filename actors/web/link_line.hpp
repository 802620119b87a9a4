#pragma once

#include <string>
#include <string_view>

namespace flow {

inline constexpr std::string_view web_link_lead = "The dashboard is at ";

/// For standard error.
inline std::string web_link_line(std::string_view link) { return std::string(web_link_lead).append(link) + '\n'; }

}  // namespace flow
