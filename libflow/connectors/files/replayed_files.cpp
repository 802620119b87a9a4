#include <algorithm>

#include <fmt/core.h>

#include "libflow/connectors/files/file_records.hpp"
#include "libflow/formats/raw_record.hpp"
#include "libflow/formats/values/time_format.hpp"

namespace flow {
namespace {

/// The clock of a replay. It starts at the first time that it is asked about.
class ReplayClock {
 public:
  ReplayClock(const Clock& clock, double speed) : clock_(clock), speed_(speed) {}

  bool has_reached(Timestamp time) {
    if (!start_) start_.emplace(reached_ = time, clock_.elapsed());
    if (time <= reached_) return true;
    const std::chrono::duration<double, std::milli> passed = clock_.elapsed() - start_->second;
    constexpr double ages = 1e17;
    reached_ = start_->first + Duration(static_cast<std::int64_t>(std::min(passed.count() * speed_, ages)));
    return time <= reached_;
  }

 private:
  const Clock& clock_;
  double speed_;
  std::optional<std::pair<Timestamp, std::chrono::nanoseconds>> start_;
  Timestamp reached_;
};

/// Reads a row, and puts it back if its time has not come. A `RawRecord` cannot give back what it has taken, so this
/// stands in for one, and passes on only the rows that are due.
class PacedReader final : public FileSplitReader, RawRecord {
 public:
  PacedReader(FileReader file, const FileInput& input, const Schema& schema, std::size_t time_field,
              std::shared_ptr<ReplayClock> clock, const TimeZone& zone)
      : FileSplitReader(std::move(file)),
        is_raw_(input.declared.has_value()),
        time_field_(schema.fields[time_field]),
        time_index_(time_field),
        times_(input.time_format, zone),
        clock_(std::move(clock)) {}

  Outcome next(void* record) override {
    if (!held_ || clock_->has_reached(*held_)) {
      held_.reset();
      raw_ = is_raw_ ? static_cast<RawRecord*>(record) : nullptr;
      const Outcome outcome = FileSplitReader::next(is_raw_ ? static_cast<RawRecord*>(this) : record);
      if (outcome == Outcome::record && !is_raw_) check_time_in(record);
      begun_ |= !held_;
      if (!held_) return outcome;
      file_.put_back();
    }
    // An empty split makes its reader open the next. That is right once this one has begun, as the two may overlap.
    return begun_ ? Outcome::empty : Outcome::pending;
  }

 private:
  bool take(std::span<const RawValue> fields, formats::Fault& fault) override {
    if (Timestamp time; times_.parse(fields[time_index_].text, time) == nullptr) hold_until(time);
    return held_ || raw_->take(fields, fault);
  }

  void check_time_in(const void* record) {
    const Schema& type = time_field_.type();
    const void* field = time_field_.in(record);
    const void* time = type.kind == Schema::Kind::optional ? type.value_if_any(field) : field;
    if (time != nullptr) hold_until(*static_cast<const Timestamp*>(time));
  }

  void hold_until(Timestamp time) {
    if (!clock_->has_reached(time)) held_ = time;
  }

  bool is_raw_;
  const Schema::Field& time_field_;
  std::size_t time_index_;
  formats::TimeFormat times_;
  std::shared_ptr<ReplayClock> clock_;
  RawRecord* raw_ = nullptr;
  /// The time of the row that was put back.
  std::optional<Timestamp> held_;
  bool begun_ = false;
};

class ReplayedFiles final : public FileRecords {
 public:
  /// Without a clock it reads at full speed, as the search for each split's first time should.
  ReplayedFiles(FileSettings settings, const Schema& schema, std::shared_ptr<ReplayClock> clock = nullptr)
      : FileRecords(std::move(settings), schema), clock_(std::move(clock)) {}

  SourceTraits traits() const override {
    SourceTraits traits = FileRecords::traits();
    traits.poll_interval = Duration(2);
    traits.single = true;
    return traits;
  }

  std::shared_ptr<const RecordInput> for_subtask(const OperatorContext& context) const override {
    const auto clock = std::make_shared<ReplayClock>(context.environment.clock, settings_.replay->speed);
    return std::make_shared<const ReplayedFiles>(settings_, schema_, clock);
  }

  std::unique_ptr<RecordReader> open(const Bytes& split, const OperatorContext& context) const override {
    if (!clock_) return FileRecords::open(split, context);
    return std::make_unique<PacedReader>(open_file(split_in(split), context), settings_.input, schema_, time_field(),
                                         clock_, context.options.time_zone);
  }

 private:
  std::size_t time_field() const {
    const std::string& name = settings_.replay->field;
    const auto fits = [&](const Schema::Field& field) {
      const bool holds_times =
          settings_.input.declared || field.type().without_optional().kind == Schema::Kind::timestamp;
      return holds_times && (name.empty() || field.name == name);
    };
    if (std::ranges::count_if(schema_.fields, fits) == 1) {
      return static_cast<std::size_t>(std::ranges::find_if(schema_.fields, fits) - schema_.fields.begin());
    }
    throw Error(fmt::format(
        "a replay needs to know which field holds the time{}\n  Name a flow::Timestamp field: .replayed(speed, field).",
        name.empty() ? "" : ", and \"" + name + "\" is not one that does"));
  }

  std::shared_ptr<ReplayClock> clock_;
};

}  // namespace

std::shared_ptr<const RecordInput> replayed_files(const FileSettings& settings, const Schema& schema) {
  if (!(settings.replay->speed > 0)) throw Error("a replay's speed must be above 0");
  return std::make_shared<const ReplayedFiles>(settings, schema);
}

}  // namespace flow
