#pragma once

#include <string>

#include "libflow/connectors/sink.hpp"
#include "libflow/formats/record_writer.hpp"

namespace flow {

/// Writes whole lines to the job's standard output, and throws an `Error` if that fails.
void print_lines(const std::string& lines, const Environment& environment);

template <class T>
class PrintSink final : public Sink<T> {
 public:
  SinkTraits traits() const override { return {.name = "print", .destination = "standard output", .single = true}; }

  std::unique_ptr<SinkWriter<T>> open(const OperatorContext& context) const override {
    return std::make_unique<Writer>(context);
  }

 private:
  class Writer final : public SinkWriter<T> {
   public:
    explicit Writer(const OperatorContext& context)
        : environment_(context.environment),
          format_(std::same_as<T, std::string> ? Format::text : Format::json_lines, schema_of<T>(),
                  context.options.time_zone) {}

    std::size_t write(std::span<Record<T>> records) override {
      lines_.clear();
      for (const Record<T>& record : records) format_.append(&record.value, lines_);
      print_lines(lines_, environment_);
      return records.size();
    }

   private:
    const Environment& environment_;
    RecordWriter format_;
    std::string lines_;
  };
};

struct PrintTarget {
  template <class T>
  PrintSink<T> sink_for() const {
    return {};
  }
};

/// Standard output, as records come: a string as it is, and anything else as a line of JSON.
inline PrintTarget print() { return {}; }

}  // namespace flow
