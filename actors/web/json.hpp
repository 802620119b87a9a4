#pragma once

#include <boost/json/value.hpp>

#include "actors/web/http.hpp"

namespace flow {

/// Bytes in its strings that are not UTF-8 become U+FFFD.
HttpResponse json_response(const boost::json::value& body, HttpStatus status = HttpStatus::ok);

template <class Range, class Convert>
boost::json::array array_of(const Range& items, Convert convert) {
  boost::json::array entries;
  for (const auto& item : items) entries.emplace_back(convert(item));
  return entries;
}

/// Null if there is no value.
template <class Optional, class Convert>
boost::json::value value_or_null(const Optional& item, Convert convert) {
  return item ? boost::json::value(convert(*item)) : boost::json::value();
}

}  // namespace flow
