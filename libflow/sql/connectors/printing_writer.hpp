#pragma once

#include <string>

#include "libflow/connectors/print_sink.hpp"
#include "libflow/sql/connectors/row_sink.hpp"

namespace flow::sql {

/// Gathers lines for standard output, and prints them when no more rows are at hand.
class PrintingWriter : public RowWriter {
 public:
  static SinkTraits traits() { return {.name = "print", .destination = "standard output", .single = true}; }

  void write(const RowBatch& rows, std::uint32_t row) final {
    append(rows, row);
    if (lines_.size() >= most_gathered) flush();
  }

  void flush() override {
    if (!lines_.empty()) print_lines(lines_, environment_);
    lines_.clear();
  }

  Bytes prepare(const CheckpointOrder& checkpoint) override {
    if (checkpoint.closing) close();
    flush();
    return {};
  }

 protected:
  explicit PrintingWriter(const OperatorContext& context) : environment_(context.environment) {}

  virtual void append(const RowBatch& rows, std::uint32_t row) = 0;
  /// No more rows will come.
  virtual void close() {}

  std::string lines_;

 private:
  static constexpr std::size_t most_gathered = 64 << 10;

  const Environment& environment_;
};

}  // namespace flow::sql
