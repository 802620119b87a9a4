#include <algorithm>

#include <fmt/core.h>

#include "libflow/connectors/files/file_records.hpp"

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

class PacedReader final : public FileSplitReader {
 public:
  PacedReader(FileReader file, const Schema::Field& time, std::shared_ptr<ReplayClock> clock)
      : FileSplitReader(std::move(file)), time_(time), clock_(std::move(clock)) {}

  Outcome next(void* record) override {
    if (!held_ || clock_->has_reached(*held_)) {
      const Outcome outcome = FileSplitReader::next(record);
      held_ = outcome == Outcome::record ? time_in(record) : std::nullopt;
      if (!held_ || clock_->has_reached(*held_)) {
        begun_ = true;
        return outcome;
      }
      file_.put_back();
    }
    // An empty split makes its reader open the next. That is right once this one has begun, as the two may overlap.
    return begun_ ? Outcome::empty : Outcome::pending;
  }

 private:
  std::optional<Timestamp> time_in(const void* record) const {
    const Schema& type = time_.type();
    const void* time = type.kind == Schema::Kind::optional ? type.value_if_any(time_.in(record)) : time_.in(record);
    return time != nullptr ? std::optional(*static_cast<const Timestamp*>(time)) : std::nullopt;
  }

  const Schema::Field& time_;
  std::shared_ptr<ReplayClock> clock_;
  /// The time of the row that was last read.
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
    return std::make_unique<PacedReader>(open_file(split_in(split), context), time_field(), clock_);
  }

 private:
  const Schema::Field& time_field() const {
    const std::string& name = settings_.replay->field;
    const auto fits = [&](const Schema::Field& field) {
      return field.type().without_optional().kind == Schema::Kind::timestamp && (name.empty() || field.name == name);
    };
    if (std::ranges::count_if(schema_.fields, fits) == 1) return *std::ranges::find_if(schema_.fields, fits);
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
