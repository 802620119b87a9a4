#include "libflow/kafka/brokers.hpp"

#include <fstream>
#include <re2/re2.h>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow::kafka {
namespace {

std::string from_jaas(const std::string& jaas, const std::string& name) {
  std::string value;
  std::string in_single_quotes;
  if (!RE2::PartialMatch(jaas, name + R"~(\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'))~", &value,
                         &in_single_quotes)) {
    throw Error("sasl.jaas.config has no " + name + "=\"...\"\n  For other logins, set librdkafka's sasl properties.");
  }
  value += in_single_quotes;
  RE2::GlobalReplace(&value, R"(\\(.))", R"(\1)");
  return value;
}

/// As in Java's property files, a line that ends with a backslash goes on in the next.
std::string joined_line(std::istream& file, int& number) {
  std::string line;
  for (std::string text; std::getline(file, text);) {
    if (++number == 1 && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    line += formats::trimmed(text);
    if (line.starts_with('#') || line.starts_with('!')) return {};
    const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
    if (backslashes % 2 == 0) break;
    line.pop_back();
  }
  return line;
}

}  // namespace

Brokers Brokers::with(const std::string& name, std::string value) const {
  if (name == "sasl.jaas.config")
    return with("sasl.username", from_jaas(value, "username")).with("sasl.password", from_jaas(value, "password"));
  Brokers changed = *this;
  if (name == "bootstrap.servers") {
    changed.servers = std::move(value);
    return changed;
  }
  changed.properties[name == "max.request.size" ? "message.max.bytes" : name] = std::move(value);
  return changed;
}

Brokers Brokers::with_file(const std::string& path) const {
  std::ifstream file(path);
  if (!file) throw Error("cannot read the Kafka properties in " + path);
  Brokers changed = *this;
  for (int number = 0; file;) {
    const std::string line = joined_line(file, number);
    if (line.empty()) continue;
    std::string name;
    std::string value;
    // Errors show names, so nothing that may be part of a password is taken for one.
    if (!RE2::FullMatch(line, RE2(R"(([a-z][a-z0-9._-]*)(?:\s*[=:]|\s)\s*(.*))", RE2::Latin1), &name, &value))
      throw Error(fmt::format("{}:{}: a property is written as name=value", path, number));
    if (name != "bootstrap.servers" || servers.empty()) changed = changed.with(name, value);
  }
  return changed;
}

}  // namespace flow::kafka
