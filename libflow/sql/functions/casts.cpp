#include "libflow/sql/functions/casts.hpp"

#include <fmt/core.h>

#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/data/value_printer.hpp"
#include "libflow/sql/functions/call.hpp"

namespace flow::sql {
namespace {

/// Turns the NULLs with which another kernel marks its failures into an error.
class CheckedCast final : public Kernel {
 public:
  CheckedCast(std::unique_ptr<Kernel> cast, Type from, Type to)
      : cast_(std::move(cast)), from_(std::move(from)), to_(std::move(to)) {}

  std::unique_ptr<Kernel> copy() const override { return std::make_unique<CheckedCast>(cast_->copy(), from_, to_); }

  void run(Frame& frame, Rows rows, Column& result) override {
    cast_->run(frame, rows, result);
    if (!result.has_nulls()) return;
    for (const std::uint32_t row : rows) {
      if (!result.is_null(row)) continue;
      frame.row = row;
      fail(fmt::format("{} {} {}\n  To get NULL for such a value, use TRY_CAST.", describe(frame.view(0), from_),
                       from_.is_number() && to_.is_number() ? "overflows" : "cannot be cast to", to_string(to_)));
    }
  }

 private:
  std::unique_ptr<Kernel> cast_;
  Type from_;
  Type to_;
};

/// Casts the parts of a nested value one by one.
class NestedCast final : public Kernel {
 public:
  NestedCast(Type from, Type to) : from_(std::move(from)), to_(std::move(to)) {
    for (std::size_t index = 0; index < to_.fields.size(); ++index) {
      parts_.push_back({cast_kernel(from_.part(index), to_.part(index)), Column(from_.part(index).storage()),
                        Column(to_.part(index).storage())});
    }
  }

  bool is_possible() const {
    return std::ranges::all_of(parts_, [](const Part& part) { return part.cast != nullptr; });
  }

  std::unique_ptr<Kernel> copy() const override { return std::make_unique<NestedCast>(from_, to_); }

  void run(Frame& frame, Rows rows, Column& result) override {
    for (const std::uint32_t row : rows) {
      frame.row = row;
      kernel_detail::store(convert(frame), row, result);
    }
  }

 private:
  struct Part {
    std::unique_ptr<Kernel> cast;
    Column from;
    Column to;
  };

  const std::string* convert(Frame& frame) {
    static constexpr std::uint32_t only_row = 0;
    std::string& converted = frame.text();
    RowReader reader(frame.get<Text>(0));
    for (std::size_t index = 0; !reader.at_end(); ++index) {
      Part& part = parts_[index % parts_.size()];
      part.from.clear();
      reader.read_into(part.from);
      if (part.from.is_null(only_row)) {
        encode_null(converted);
        continue;
      }
      const Column* const argument = &part.from;
      Frame inner{frame.surroundings, {&argument, 1}};
      part.to.reset(1);
      part.cast->run(inner, {&only_row, 1}, part.to);
      if (part.to.is_null(only_row)) return nullptr;
      encode_cell(part.to, only_row, converted);
    }
    return &converted;
  }

  Type from_;
  Type to_;
  std::vector<Part> parts_;
};

bool has_same_shape(const Type& from, const Type& to, bool (*parts_match)(const Type&, const Type&)) {
  return from.id == to.id && std::ranges::equal(from.fields, to.fields, parts_match, &Field::type, &Field::type);
}

Expression bind_cast(Expression value, const Type& to, bool checked) {
  const Type from = value.type();
  if (from == to) return value;
  if (from.id == TypeId::null) return Expression::literal({}, to);
  Call call{checked ? "CAST" : "TRY_CAST", {std::move(value)}};
  if (keeps_values(from, to)) return call.branches(Evaluation::identity, to);
  std::unique_ptr<Kernel> kernel = cast_kernel(from, to);
  if (!kernel) {
    const char* advice = "";
    if (from.is_number() && to.is_timestamp())
      advice = "\n  Use TO_TIMESTAMP_LTZ(seconds, 0) or TO_TIMESTAMP_LTZ(milliseconds, 3).";
    if (from.is_timestamp() && to.is_number()) advice = "\n  For seconds since 1970, use EXTRACT(EPOCH FROM time).";
    throw Error(fmt::format("cannot cast {} to {}{}", to_string(from), to_string(to), advice));
  }
  if (checked) kernel = std::make_unique<CheckedCast>(std::move(kernel), from, to);
  return call.runs(std::move(kernel), to);
}

}  // namespace

bool keeps_values(const Type& from, const Type& to) {
  if (from == to) return true;
  if (from.id == TypeId::null) return true;
  if (from.is_integer() && to.is_integer()) return from.id <= to.id;
  if (from.id == TypeId::real && to.id == TypeId::double_precision) return true;
  if (from.is_nested()) return has_same_shape(from, to, keeps_values);
  if (from.id != to.id) return false;
  if (from.storage() == Storage::text) return to.precision == 0;
  return from.precision <= to.precision && from.scale == to.scale && from.ticks_per_milli() == to.ticks_per_milli();
}

std::unique_ptr<Kernel> cast_kernel(const Type& from, const Type& to) {
  if (keeps_values(from, to)) return per_row([](Frame& frame) { return frame.view(0); });
  if (!to.is_nested()) return scalar_cast_kernel(from, to);
  if (from.id != to.id || from.fields.size() != to.fields.size()) return nullptr;
  auto kernel = std::make_unique<NestedCast>(from, to);
  return kernel->is_possible() ? std::move(kernel) : nullptr;
}

Expression cast(Expression value, const Type& type) { return bind_cast(std::move(value), type, true); }
Expression try_cast(Expression value, const Type& type) { return bind_cast(std::move(value), type, false); }

bool is_assignable(const Type& from, const Type& to) {
  if (from.id == TypeId::null) return true;
  if (from.is_nested()) return has_same_shape(from, to, is_assignable);
  // A value that does not fit is an error, so only the loss of a fraction needs a CAST.
  if (from.is_number() && to.is_number()) return !to.is_integer() || (from.is_exact() && from.scale == 0);
  if (to.is_timestamp()) return from.is_timestamp() || from.id == TypeId::date;
  return from.id == to.id;
}

}  // namespace flow::sql
