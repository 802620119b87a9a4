#pragma once

// Sources that decode their input into whatever a `Schema` describes, so that they are compiled once for all types.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "libflow/connectors/source.hpp"

namespace flow {

/// Reads one split, a record at a time.
class RecordReader {
 public:
  /// The last three are as in `ReadStatus`.
  enum class Outcome : std::uint8_t { record, bad_record, empty, pending, ended };

  virtual ~RecordReader() = default;

  /// Sets every field of `record`, a value of the schema's type. Any other outcome may leave it partly set.
  virtual Outcome next(void* record) = 0;
  /// The one for which `next` last returned `bad_record`.
  virtual const BadRecord& bad_record() const = 0;
  /// What `describe` gets for the record last returned.
  virtual std::uint64_t record_offset() const = 0;
  /// A split that holds exactly what has not been returned yet.
  virtual Bytes position() const = 0;
};

/// For an outcome that is not a record, good or bad.
constexpr ReadStatus status_for(RecordReader::Outcome outcome) {
  if (outcome == RecordReader::Outcome::ended) return ReadStatus::ended;
  return outcome == RecordReader::Outcome::empty ? ReadStatus::empty : ReadStatus::pending;
}

/// Its schema must outlive it. Settings are checked when the job starts, not when it is made.
class RecordInput : public SplitCatalog {
 public:
  virtual std::unique_ptr<RecordReader> open(const Bytes& split, const OperatorContext& context) const = 0;
  /// As `AnySource::for_subtask`.
  virtual std::shared_ptr<const RecordInput> for_subtask(const OperatorContext& /*context*/) const { return nullptr; }
};

/// A `Base` whose splits are those of an input.
template <std::derived_from<SplitCatalog> Base, class Input = RecordInput>
class WithSplitsOf : public Base {
 public:
  explicit WithSplitsOf(std::shared_ptr<const Input> input) : input_(std::move(input)) {}

  SourceTraits traits() const override { return input_->traits(); }
  std::vector<Bytes> list_splits(const OperatorContext& context) const override { return input_->list_splits(context); }
  std::unique_ptr<SplitFinder> watch(const Bytes& memory, const OperatorContext& context) const override {
    return input_->watch(memory, context);
  }
  void resume(std::vector<Bytes>& positions, const OperatorContext& context) const override {
    input_->resume(positions, context);
  }
  void commit(const Bytes& position) const override { input_->commit(position); }
  std::string name_of(const Bytes& split) const override { return input_->name_of(split); }
  std::string describe(const Bytes& split, std::uint64_t offset, const Environment& environment) const override {
    return input_->describe(split, offset, environment);
  }

 protected:
  std::shared_ptr<const Input> input_;
};

/// An input whose schema is that of `T`.
template <class T>
class InputSource : public WithSplitsOf<Source<T>> {
 public:
  using WithSplitsOf<Source<T>>::WithSplitsOf;

  std::unique_ptr<SplitReader<T>> open(const Bytes& split, const OperatorContext& context) const final {
    return std::make_unique<Reader>(this->input_->open(split, context));
  }

  std::shared_ptr<const AnySource> for_subtask(const OperatorContext& context) const final {
    auto own = this->input_->for_subtask(context);
    return own ? std::make_shared<const InputSource>(std::move(own)) : nullptr;
  }

 private:
  class Reader final : public SplitReader<T> {
   public:
    explicit Reader(std::unique_ptr<RecordReader> records) : records_(std::move(records)) {}

    ReadStatus read(SourceOutput<T>& out) override {
      while (out.wants_more()) {
        const RecordReader::Outcome outcome = records_->next(&out.slot());
        if (outcome == RecordReader::Outcome::record) {
          out.emit_slot(records_->record_offset());
        } else if (outcome == RecordReader::Outcome::bad_record) {
          out.reject(records_->bad_record());
        } else {
          return status_for(outcome);
        }
      }
      return ReadStatus::more;
    }

    Bytes position() const override { return records_->position(); }

   private:
    std::unique_ptr<RecordReader> records_;
  };
};

}  // namespace flow
