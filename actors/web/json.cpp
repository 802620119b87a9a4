#include "actors/web/json.hpp"

#include <boost/json/src.hpp>

#include "libflow/formats/values/utf8.hpp"

namespace flow {

HttpResponse json_response(const boost::json::value& body, HttpStatus status) {
  return {status, "application/json", formats::as_valid_utf8(boost::json::serialize(body))};
}

}  // namespace flow
