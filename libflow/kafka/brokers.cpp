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
  if (!RE2::PartialMatch(jaas, name + R"~(\s*=\s*(?:"((?:[^"\\]|\\.)*)"))~", &value)) {
    throw Error("sasl.jaas.config has no " + name + "=\"...\"\n  For other logins, set librdkafka's sasl properties.");
  }
  RE2::GlobalReplace(&value, R"(\\(.))", R"(\1)");
  return value;
}

}  // namespace

Brokers Brokers::with(const std::string& name, std::string value) const {
  if (name == "sasl.jaas.config")
    return with("sasl.username", from_jaas(value, "username")).with("sasl.password", from_jaas(value, "password"));
  Brokers changed = *this;
  changed.properties[name == "max.request.size" ? "message.max.bytes" : name] = std::move(value);
  return changed;
}

Brokers Brokers::with_file(const std::string& path) const {
  std::ifstream file(path);
  if (!file) throw Error("cannot read the Kafka properties in " + path);
  Brokers changed = *this;
  int number = 1;
  for (std::string text; std::getline(file, text); ++number) {
    const std::string_view line = formats::trimmed(text);
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos)
      throw Error(fmt::format("{}:{}: a property is written as name=value", path, number));
    changed = changed.with(std::string(formats::trimmed(line.substr(0, equals))),
                           std::string(formats::trimmed(line.substr(equals + 1))));
  }
  return changed;
}

}  // namespace flow::kafka
