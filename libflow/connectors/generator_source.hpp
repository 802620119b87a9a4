#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <ranges>

#include "libflow/api/function_traits.hpp"
#include "libflow/connectors/source.hpp"
#include "libflow/types/serialization.hpp"

namespace flow {

/// Record `i` is what `fill(i, record)` makes of a recycled record. The function must depend on `i` alone, so that
/// the input can be read again.
template <class T, std::invocable<std::uint64_t, T&> Fill>
class GeneratorSource final : public Source<T> {
 public:
  GeneratorSource(std::optional<std::uint64_t> count, Fill fill) : count_(count), fill_(std::move(fill)) {}

  /// Lets up to `count` subtasks work at once: split s has the `i` with `i % count == s`.
  /// The default is one split, which keeps the records in order.
  [[nodiscard]] GeneratorSource splits(std::uint32_t count) const {
    if (count == 0) throw Error("a generator needs at least one split");
    GeneratorSource changed = *this;
    changed.splits_ = count;
    return changed;
  }

  /// Makes no more than this many records a second, over all splits.
  [[nodiscard]] GeneratorSource rate(double per_second) const {
    if (!(per_second > 0)) throw Error("a generator's rate must be above 0");
    GeneratorSource changed = *this;
    changed.rate_ = per_second;
    return changed;
  }

  SourceTraits traits() const override {
    return {.name = "generate", .finite = count_.has_value(), .poll_interval = Duration(rate_ >= 100.0 ? 1 : 10)};
  }

  std::vector<Bytes> list_splits(const OperatorContext&) const override {
    std::vector<Bytes> splits;
    splits.reserve(splits_);
    for (std::uint64_t first = 0; first < splits_; ++first) splits.push_back(to_bytes(first));
    return splits;
  }

  std::unique_ptr<SplitReader<T>> open(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<Reader>(*this, from_bytes<std::uint64_t>(split), context.environment.clock);
  }

 private:
  class Reader final : public SplitReader<T> {
   public:
    Reader(const GeneratorSource& source, std::uint64_t first, const Clock& clock)
        : source_(source), fill_(source.fill_), clock_(clock), opened_(clock.elapsed()), first_(first), next_(first) {}

    ReadStatus read(SourceOutput<T>& out) override {
      const std::uint64_t count = source_.count_.value_or(std::numeric_limits<std::int64_t>::max());
      const std::uint64_t end = end_due_now(count);
      const std::uint64_t stride = source_.splits_;
      // Local copies stay in registers.
      SourceOutput<T> output = out;
      std::uint64_t index = next_;
      for (; index < end && output.wants_more(); index += stride) {
        fill_(index, output.slot());
        output.emit_slot();
      }
      next_ = index;
      if (index >= count) return ReadStatus::ended;
      return index >= end ? ReadStatus::empty : ReadStatus::more;
    }

    Bytes position() const override { return to_bytes(next_); }

   private:
    std::uint64_t end_due_now(std::uint64_t count) const {
      if (!source_.rate_) return count;
      const std::chrono::duration<double> running = clock_.elapsed() - opened_;
      const std::uint64_t start = first_ - first_ % source_.splits_;
      const double due = std::min(running.count() * *source_.rate_ + 1, static_cast<double>(count));
      return std::min(count, start + static_cast<std::uint64_t>(due));
    }

    const GeneratorSource& source_;
    Fill fill_;
    const Clock& clock_;
    std::chrono::nanoseconds opened_;
    std::uint64_t first_;
    std::uint64_t next_;
  };

  std::optional<std::uint64_t> count_;
  Fill fill_;
  std::uint32_t splits_ = 1;
  std::optional<double> rate_;
};

/// `make(0)` to `make(count - 1)`, or without end if `count` is empty. With the record type given,
/// `make(i, record)` instead sets every field of an older record, whose strings keep their memory.
template <class T = void, class Make>
auto generate(std::optional<std::uint64_t> count, Make make) {
  if constexpr (std::invocable<Make&, std::uint64_t>) {
    using Made = std::conditional_t<std::is_void_v<T>, Owned<std::invoke_result_t<Make&, std::uint64_t>>, T>;
    const auto fill = [make](std::uint64_t index, Made& record) mutable { record = make(index); };
    return GeneratorSource<Made, std::remove_const_t<decltype(fill)>>(count, fill);
  } else {
    return GeneratorSource<T, Make>(count, std::move(make));
  }
}

/// `make(0)`, `make(1)` and so on without end.
template <class T = void, class Make>
auto generate(Make make) {
  return generate<T>(std::nullopt, std::move(make));
}

/// The integers from `first` up to but not including `end`.
inline auto range(std::int64_t first, std::int64_t end) {
  const auto start = static_cast<std::uint64_t>(first);
  return generate(end > first ? static_cast<std::uint64_t>(end) - start : 0,
                  [start](std::uint64_t index) { return static_cast<std::int64_t>(start + index); });
}

/// The elements of a container or a view, in order. They are copied now.
template <std::ranges::input_range Range>
auto range(Range&& elements) {
  auto values = std::make_shared<std::vector<std::ranges::range_value_t<Range>>>();
  for (auto&& element : elements) values->push_back(element);
  return generate(values->size(),
                  [values](std::uint64_t index) -> std::ranges::range_value_t<Range> { return (*values)[index]; });
}

/// The same for a list in braces.
template <class T>
auto range(std::initializer_list<T> elements) {
  return range(std::vector<T>(elements));
}

}  // namespace flow
