#pragma once

#include <memory>
#include <string>
#include <variant>

#include "libflow/connectors/file_sink.hpp"

namespace flow {

/// A file sink that takes the place of `sink` in a simulation, with a line in `folder` for each record. That of a file
/// sink keeps its settings. Records that cannot be printed all look the same.
template <class T>
std::shared_ptr<const Sink<T>> stand_in_for(const Sink<T>& sink, const std::string& folder) {
  using Files = FileSink<T, std::conditional_t<Formattable<T>, T, std::monostate>>;
  const auto* files = dynamic_cast<const Files*>(&sink);
  FileOutput output = files != nullptr ? files->output() : FileOutput();
  output.folder = folder;
  // The number of headers would depend on the number of parts.
  output.header = false;
  return std::make_shared<const Files>(std::move(output));
}

}  // namespace flow
