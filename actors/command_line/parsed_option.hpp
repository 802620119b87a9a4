#pragma once

#include <string>

#include <CLI/App.hpp>

#include "libflow/error.hpp"
#include "libflow/options.hpp"

namespace flow {

/// An option whose text one of flow's own parsers reads.
template <class Value, class Parse>
CLI::Option* add_parsed(CLI::App& app, const std::string& name, Value& value, Parse parse, const std::string& help) {
  const auto set = [&value, parse, name](const std::string& text) {
    try {
      value = parse(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return app.add_option_function<std::string>(name, set, help);
}

inline OnBadRecord parse_on_bad_record(const std::string& text) {
  if (text == "stop") return OnBadRecord::stop;
  if (text == "reject") return OnBadRecord::reject;
  throw Error("\"" + text + "\" is neither stop nor reject");
}

}  // namespace flow
