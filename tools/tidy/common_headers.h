// What most units include. clang-tidy gets it precompiled, which spares it seconds on each.

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <sstream>
#include <stop_token>
#include <variant>

#include <boost/describe.hpp>
#include <boost/mp11.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/container/string.hpp>
#include <caf/all.hpp>
#include <fmt/format.h>
