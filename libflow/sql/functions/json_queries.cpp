#include "libflow/sql/functions/function_table.hpp"
#include "libflow/sql/functions/json_path.hpp"
#include "libflow/sql/functions/last_compiled.hpp"

namespace flow::sql {
namespace {

using Built = const std::string*;
using Shape = RawValue::Shape;
using Path = LastCompiled<JsonPath>;

bool is_nothing(const RawValue& value) { return value.shape <= Shape::null; }

std::string keyword_or(const Call& call, std::size_t index, const char* absent) {
  return index < call.size() ? call.keyword(index) : absent;
}

[[noreturn]] void fail_to_find() { fail("the text is not JSON, or has no such value at the path"); }

/// Finds the value's text, which is then cast. Where there is none, a lax path goes by ON EMPTY and a strict one by
/// ON ERROR.
Expression json_value(Call& call) {
  if (call.size() != 2 && call.size() != 7) call.refuse("It takes JSON text and a path.");
  const Type type = call.size() == 7 && call.type(2).id != TypeId::null ? call.type(2) : Type::string();
  const std::array behaviors = {keyword_or(call, 3, "NULL"), keyword_or(call, 5, "NULL")};
  for (std::size_t fallback = 4; fallback < call.size(); fallback += 2) call.convert(fallback, Type::string());
  const Expression text =
      call.returns(Type::string(), [=, compiled = Path()](Frame& frame, Text json, Text spelled) mutable -> Built {
        if (frame.is_null(0) || frame.is_null(1)) return nullptr;
        JsonPath& path = compiled(spelled);
        const RawValue found = path.find(json);
        if (!is_nothing(found) && !found.is_container()) return &frame.text().append(found.text);
        const std::size_t rule = path.is_lax() ? 0 : 1;
        if (behaviors[rule] == "ERROR") fail_to_find();
        const std::size_t fallback = 4 + 2 * rule;
        return behaviors[rule] == "NULL" || frame.is_null(fallback) ? nullptr
                                                                    : &frame.text().append(frame.get<Text>(fallback));
      });
  return behaviors[1] == "ERROR" ? cast(text, type) : try_cast(text, type);
}

Expression json_query(Call& call) {
  const std::string wrapper = keyword_or(call, 2, "WITHOUT");
  const std::array behaviors = {keyword_or(call, 3, "NULL"), keyword_or(call, 4, "NULL")};
  return call.returns(
      Type::string(),
      [=, compiled = Path(), printer = SortingJsonPrinter()](Frame& frame, Text json, Text spelled) mutable -> Built {
        JsonPath& path = compiled(spelled);
        const RawValue found = path.find(json);
        const bool wraps = wrapper == "UNCONDITIONAL" || (wrapper == "CONDITIONAL" && found.shape != Shape::array);
        std::string& result = frame.text();
        if (!is_nothing(found) && (wraps || found.is_container())) {
          printer.append(found, result += wraps ? "[" : "");
          return &(result += wraps ? "]" : "");
        }
        const std::string& behavior = behaviors[path.is_lax() ? 0 : 1];
        if (behavior == "ERROR") fail_to_find();
        return behavior == "NULL" ? nullptr : &(result = behavior == "EMPTY ARRAY" ? "[]" : "{}");
      });
}

Expression json_exists(Call& call) {
  return call.returns(Type::boolean(),
                      [on_error = keyword_or(call, 2, "FALSE"), compiled = Path()](
                          Text json, Text spelled) mutable -> std::optional<bool> {
                        JsonPath& path = compiled(spelled);
                        const bool exists = !is_nothing(path.find(json));
                        if (exists || path.is_lax()) return exists;
                        if (on_error == "ERROR") fail_to_find();
                        return on_error == "UNKNOWN" ? std::nullopt : std::optional(on_error == "TRUE");
                      });
}

Expression is_json(Call& call) {
  return call.returns(Type::boolean(), [kind = keyword_or(call, 1, "VALUE"), splitter = JsonSplitter()](
                                           Frame& frame, Text json) mutable {
    if (frame.is_null(0) || !splitter.split(json)) return false;
    if (kind == "SCALAR") return !splitter.whole().is_container();
    return kind == "VALUE" || splitter.whole().shape == (kind == "OBJECT" ? Shape::object : Shape::array);
  });
}

}  // namespace

void add_json_queries(FunctionTable& table) {
  table.bind("JSON_VALUE(STRING, JSON_PATH, ANY...)", json_value).with_nulls();
  table.bind("JSON_QUERY(STRING, JSON_PATH, STRING?, STRING?, STRING?)", json_query);
  table.bind("JSON_EXISTS(STRING, JSON_PATH, STRING?)", json_exists);
  table.bind("IS JSON(STRING, STRING?)", is_json).with_nulls();
  table.add("JSON(STRING) STRING", [splitter = JsonSplitter()](Frame& frame, Text json) mutable -> Built {
    if (json.empty()) return nullptr;
    if (!splitter.split(json)) fail("the text is not JSON");
    append_compact_json(splitter.whole(), frame.text());
    return &frame.scratch;
  });
  table.add("JSON_UNQUOTE(STRING) STRING", [splitter = JsonSplitter()](Frame& frame, Text json) mutable -> Built {
    return &frame.text().append(json.starts_with('"') && splitter.split(json) ? splitter.whole().text : json);
  });
}

}  // namespace flow::sql
