#include "tests/conformance/driver/jobs.hpp"

namespace conformance {
namespace {

struct Activity {
  std::int64_t count = 0;
  std::optional<flow::Timestamp> deadline;
};
BOOST_DESCRIBE_STRUCT(Activity, (), (count, deadline))

}  // namespace

void add_inactivity(const Case& test, const Elements& input, Answer& answer) {
  const auto arm = [timeout = test.timeout](Activity& activity, flow::Context<Row>& context) {
    activity.deadline = context.time() + timeout;
    context.set_timer(*activity.deadline);
  };
  const auto on_record = [arm](const Element& record, Activity& activity, flow::Context<Row>& context) {
    if (record.value < 0) return context.set_timer(record.time + flow::Duration(record.value));
    if (const auto deadline = std::exchange(activity.deadline, std::nullopt)) context.delete_timer(*deadline);
    if (record.value == 0) return;
    ++activity.count;
    arm(activity, context);
  };
  const auto on_timer = [arm](std::int64_t key, flow::Timer timer, Activity& activity, flow::Context<Row>& context) {
    context.emit({key, context.watermark().millis(), activity.count});
    if (activity.deadline != timer.time) return;
    activity.deadline.reset();
    if (std::exchange(activity.count, 0) > 0) arm(activity, context);
  };
  answer.write_output(input.key_by(&Element::key).process(Activity(), on_record, on_timer), 1);
}

}  // namespace conformance
