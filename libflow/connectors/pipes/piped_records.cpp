#include <fmt/core.h>

#include "libflow/connectors/files/file_records.hpp"
#include "libflow/connectors/piped_source.hpp"
#include "libflow/connectors/pipes/tape.hpp"
#include "libflow/formats/file_changes.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;

struct TapePlace {
  std::uint64_t session = 0;
  /// The first and the last bytes that were read. The place is where the last end.
  std::string head;
  ReadRange tail;
};
BOOST_DESCRIBE_STRUCT(TapePlace, (), (session, head, tail))

class TapeReader final : public RecordReader {
 public:
  TapeReader(const PipeSettings& settings, const Schema& schema, const std::shared_ptr<Tape>& tape, TapePlace place,
             const OperatorContext& context)
      : settings_(settings),
        schema_(schema),
        context_(context),
        tape_(*tape),
        text_(settings.input.path, tape),
        place_(std::move(place)) {
    text_.line_at = std::bind_front(&Tape::line_at, tape);
  }

  Outcome next(void* record) override {
    if (!rows_ && !open()) return tape_.size() > 0 ? Outcome::pending : Outcome::empty;
    for (;;) {
      const Outcome outcome = outcome_for(rows_->next(record), tape_.ended() ? Outcome::ended : Outcome::empty);
      if (outcome != Outcome::empty || !tape_.record()) return outcome;
      rows_->read_on(tape_.ended());
    }
  }

  const BadRecord& bad_record() const override { return rows_->bad_record(); }
  std::uint64_t record_offset() const override { return rows_->record_offset(); }

  Bytes position() const override {
    if (!rows_) return pack(place_);
    const std::uint64_t offset = rows_->offset();
    const std::uint64_t telling = std::min<std::uint64_t>(offset, 1024);
    return pack(TapePlace{tape_.session(), std::string(tape_.head().substr(0, telling)),
                          hashed(text_, offset - telling, offset)});
  }

 private:
  bool open() {
    if (!has_enough_to_judge() || !find_place()) return false;
    const std::uint64_t offset = place_.tail.end;
    if (offset < tape_.kept_from()) {
      throw Error(fmt::format(
          "{} cannot be read again, and only its last {} MiB were kept\n  Save it to a file, and read that.", name(),
          Tape::most_kept_bytes >> 20));
    }
    rows_.emplace(text_, settings_.input, FileSplit{name(), offset, offset}, schema_, context_.options.time_zone);
    rows_->read_on(tape_.ended());
    return true;
  }

  /// The format is told from the first rows, so those that come together are waited for.
  bool has_enough_to_judge() {
    while (tape_.size() < 128 << 10 && tape_.record()) {
    }
    if (tape_.ended() || tape_.size() >= 128 << 10) return true;
    const std::size_t first_row = tape_.head().find_first_not_of("\xEF\xBB\xBF \t\r\n");
    if (tape_.head().find_first_of("\r\n", first_row) == std::string_view::npos) return false;
    const auto now = context_.environment.clock.elapsed();
    first_line_came_ = first_line_came_.value_or(now);
    return now - *first_line_came_ >= 100ms;
  }

  /// After another process, the same command may send the same bytes again, or new ones. False while it is unclear.
  bool find_place() {
    if (place_.tail.end == 0 || place_.session == tape_.session()) return true;
    constexpr int pieces_per_call = 256;
    for (int piece = 0; piece < pieces_per_call && tape_.size() < place_.tail.end && tape_.record(); ++piece) {
    }
    const std::string_view head = tape_.head().substr(0, place_.head.size());
    if (!settings_.is_standard_input || !place_.head.starts_with(head) || (tape_.ended() && head != place_.head)) {
      context_.warn(name() +
                    " cannot be read again, so whatever came after the checkpoint and before this run is lost");
      place_ = {};
      return true;
    }
    if (tape_.size() < place_.tail.end && !tape_.ended()) return false;
    if (!is_unchanged(text_, place_.tail)) {
      throw Error(
          name() +
          " starts as it did in the earlier run, and then differs\n  Send the same input, or start over with --fresh.");
    }
    place_.session = tape_.session();
    return true;
  }

  const std::string& name() const { return settings_.input.path; }

  const PipeSettings& settings_;
  const Schema& schema_;
  const OperatorContext& context_;
  Tape& tape_;
  formats::OpenFile text_;
  TapePlace place_;
  std::optional<std::chrono::nanoseconds> first_line_came_;
  std::optional<FileReader> rows_;
};

/// One split, whose tape outlives the attempts that read it, one after the other.
class PipedRecords final : public RecordInput {
 public:
  PipedRecords(PipeSettings settings, const Schema& schema) : settings_(std::move(settings)), schema_(schema) {}

  SourceTraits traits() const override {
    return {.name = settings_.is_standard_input ? "standard-input" : "socket",
            .finite = settings_.is_standard_input,
            .blocking = true,
            .poll_interval = Duration(5),
            .single = true,
            .simulable = false,
            .tied_to_process = settings_.is_standard_input,
            .reads_standard_input = settings_.is_standard_input};
  }

  std::vector<Bytes> list_splits(const OperatorContext& context) const override {
    check_options(settings_.input, schema_, context.options.time_zone);
    return {pack(TapePlace())};
  }

  std::unique_ptr<RecordReader> open(const Bytes& split, const OperatorContext& context) const override {
    if (!tape_) tape_ = std::make_shared<Tape>(settings_.open(), context.environment.random.next());
    return std::make_unique<TapeReader>(settings_, schema_, tape_, unpack<TapePlace>(split, "its state"), context);
  }

  void commit(const Bytes& position) const override {
    const auto place = unpack<TapePlace>(position, "its state");
    if (place.session == tape_->session()) tape_->discard_before(place.tail.end);
  }

  std::string name_of(const Bytes&) const override { return settings_.input.path; }

  std::string describe(const Bytes&, std::uint64_t offset, const Environment&) const override {
    if (!tape_ || offset < tape_->kept_from()) return fmt::format("{} at byte {}", settings_.input.path, offset);
    return fmt::format("{}:{}", settings_.input.path, tape_->line_at(offset));
  }

 private:
  PipeSettings settings_;
  const Schema& schema_;
  mutable std::shared_ptr<Tape> tape_;
};

}  // namespace

PipeSettings standard_input_settings() { return {{.path = "standard input"}, open_standard_input, true}; }

PipeSettings socket_settings(const std::string& host, std::uint16_t port) {
  return {{.path = fmt::format("{}:{}", host, port)}, [=] { return connect_to(host, port); }};
}

std::shared_ptr<const RecordInput> make_input(const PipeSettings& settings, const Schema& schema) {
  return std::make_shared<const PipedRecords>(settings, schema);
}

}  // namespace flow
