#include "actors/web/savepoint_request.hpp"

#include <boost/json/parse.hpp>
#include <fmt/core.h>

#include "actors/web/http.hpp"

namespace flow {
namespace {

namespace json = boost::json;

[[noreturn]] void refuse(std::string_view field, std::string_view why) {
  throw HttpError(HttpStatus::bad_request, fmt::format("The field \"{}\" {}.", field, why));
}

/// Each field is taken once, so that what is left over is unknown.
class Fields {
 public:
  explicit Fields(const std::string& body) {
    boost::system::error_code failure;
    json::value whole = json::parse(body.empty() ? "{}" : body, failure);
    if (!whole.is_object()) throw HttpError(HttpStatus::bad_request, "The request's body must be a JSON object.");
    fields_ = std::move(whole.get_object());
  }

  std::string text(std::string_view name) {
    const json::value value = take(name);
    if (value.is_null()) return {};
    if (!value.is_string()) refuse(name, "must be a string");
    return std::string(value.get_string());
  }

  bool flag(std::string_view name) {
    const json::value value = take(name);
    if (!value.is_null() && !value.is_bool()) refuse(name, "must be true or false");
    return value.is_bool() && value.get_bool();
  }

  void refuse_the_rest() const {
    if (!fields_.empty()) refuse(fields_.begin()->key(), "is not known to this request");
  }

 private:
  json::value take(std::string_view name) {
    json::value value = std::move(fields_[name]);
    fields_.erase(name);
    return value;
  }

  json::object fields_;
};

std::string take_folder(Fields& fields, std::string_view name) {
  std::string folder = fields.text(name);
  if (folder.empty()) return folder;
  for (const std::string_view scheme : {"file://", "file:"}) {
    if (folder.starts_with(scheme)) folder.erase(0, scheme.size());
  }
  if (!folder.starts_with('/') || folder.contains('\0'))
    refuse(name, "must be an absolute path on the JobManager's machine");
  return folder;
}

SavepointRequest take_the_rest(Fields& fields, std::string_view folder_field) {
  SavepointRequest request{fields.text("triggerId"), take_folder(fields, folder_field)};
  if (!request.trigger.empty() &&
      (request.trigger.size() != 32 || request.trigger.find_first_not_of("0123456789abcdef") != std::string::npos))
    refuse("triggerId", "must be 32 hex digits in lower case");
  if (const std::string format = fields.text("formatType"); !format.empty() && format != "CANONICAL")
    refuse("formatType", "can only be CANONICAL: flow has one format of savepoints");
  fields.refuse_the_rest();
  return request;
}

}  // namespace

SavepointRequest read_savepoint_request(const std::string& body) {
  Fields fields(body);
  const bool stops = fields.flag("cancel-job");
  SavepointRequest request = take_the_rest(fields, "target-directory");
  request.stops = stops;
  return request;
}

SavepointRequest read_stop_request(const std::string& body) {
  Fields fields(body);
  const bool drains = fields.flag("drain");
  SavepointRequest request = take_the_rest(fields, "targetDirectory");
  request.stops = true;
  request.drains = drains;
  return request;
}

}  // namespace flow
