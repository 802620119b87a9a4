#include <map>

#include <fmt/core.h>

#include "libflow/formats/json/json_encoder.hpp"
#include "libflow/sql/data/json_printer.hpp"
#include "libflow/sql/data/utf8.hpp"
#include "libflow/sql/functions/function_table.hpp"

namespace flow::sql {
namespace {

using Built = const std::string*;

/// Writes a call's arguments as JSON.
class ArgumentPrinter {
 public:
  explicit ArgumentPrinter(const Call& call) : arguments_(call.arguments) {}

  void append(const Frame& frame, std::size_t index, std::string& out) {
    const Expression& argument = arguments_[index];
    // What these have made is JSON already.
    if (!frame.is_null(index) &&
        (argument.is_call("JSON_OBJECT") || argument.is_call("JSON_ARRAY") || argument.is_call("JSON"))) {
      out += frame.get<Text>(index);
    } else {
      printer_.append(frame.view(index), argument.type(), out);
    }
  }

 private:
  std::vector<Expression> arguments_;
  JsonPrinter printer_{{.iso_timestamps = true}};
};

Expression json_object(Call& call) {
  std::vector<std::size_t> keys;
  for (std::size_t key = 1; key < call.size(); key += 2) keys.push_back(key);
  if (call.size() % 2 == 0 || !is_assignable(call.unify(keys), Type::string()))
    call.refuse("Each value needs a key that is text.");
  return call.returns(
      Type::string(),
      [keeps_nulls = call.keyword(0) == "NULL", printer = ArgumentPrinter(call)](Frame& frame) mutable -> Built {
        std::map<Text, std::size_t> members;
        for (std::size_t key = 1; key < frame.size(); key += 2) {
          if (frame.is_null(key)) fail("a key is NULL");
          if (keeps_nulls || !frame.is_null(key + 1)) members[frame.get<Text>(key)] = key + 1;
        }
        std::string& json = frame.text() = "{";
        for (const auto& [key, index] : members) {
          formats::append_json_string(key, json);
          printer.append(frame, index, json += ':');
          json += ',';
        }
        formats::close_json_with('}', json);
        return &json;
      });
}

Expression json_array(Call& call) {
  return call.returns(
      Type::string(),
      [keeps_nulls = call.keyword(0) == "NULL", printer = ArgumentPrinter(call)](Frame& frame) mutable -> Built {
        std::string& json = frame.text() = "[";
        for (std::size_t index = 1; index < frame.size(); ++index) {
          if (!keeps_nulls && frame.is_null(index)) continue;
          printer.append(frame, index, json);
          json += ',';
        }
        formats::close_json_with(']', json);
        return &json;
      });
}

Built quote_in_ascii(Frame& frame, Text text) {
  std::string json;
  formats::append_json_string(text, json);
  std::string& ascii = frame.text();
  for (Text rest = json; !rest.empty(); rest = without_first_characters(rest, 1)) {
    const auto code = static_cast<std::uint32_t>(first_code_point(rest));
    if (code < 0x80) {
      ascii.append(code == '/' ? "\\" : "") += rest.front();
    } else if (code < 0x10000) {
      ascii += fmt::format("\\u{:04x}", code);
    } else {
      ascii += fmt::format("\\u{:04x}\\u{:04x}", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
    }
  }
  return &ascii;
}

}  // namespace

void add_json_builders(FunctionTable& table) {
  table.bind("JSON_OBJECT(STRING, ANY...)", json_object).with_nulls();
  table.bind("JSON_ARRAY(STRING, ANY...)", json_array).with_nulls();
  table.bind("JSON_STRING(ANY)", [](Call& call) {
    return call.returns(Type::string(), [printer = ArgumentPrinter(call)](Frame& frame) mutable -> Built {
      printer.append(frame, 0, frame.text());
      return &frame.scratch;
    });
  });
  table.add("JSON_QUOTE(STRING) STRING", quote_in_ascii);
}

}  // namespace flow::sql
