#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "libflow/error.hpp"

namespace flow::sql {

struct ScriptText {
  /// A file's path, or empty.
  std::string name;
  std::string text;
};

/// Where something stands in a script. It keeps the script alive, since a view outlives the statement that made it.
struct Place {
  std::shared_ptr<const ScriptText> script = {};
  std::size_t offset = 0;
};

/// An error that already shows its place.
class ScriptError : public Error {
 public:
  using Error::Error;
};

/// Throws a `ScriptError` with the line and column, the first line of `message`, the script's line, and the rest.
[[noreturn]] void fail_at(const Place& place, std::string_view message);

/// Refuses valid SQL by its name.
[[noreturn]] void refuse_at(const Place& place, std::string_view feature, std::string_view advice = {});

/// Calls `work`, and gives the place to an `Error` that has none.
template <class Work>
decltype(auto) at_place(const Place& place, Work work) {
  try {
    return work();
  } catch (const ScriptError&) {
    throw;
  } catch (const Error& error) {
    fail_at(place, error.what());
  }
}

}  // namespace flow::sql
