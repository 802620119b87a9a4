#include "libflow/sql/operators/stateless.hpp"

#include "libflow/runtime/record_error.hpp"
#include "libflow/sql/expressions/evaluator.hpp"
#include "libflow/sql/operators/clock_face.hpp"
#include "libflow/windows/assigners.hpp"

namespace flow::sql {
namespace {

/// Works on a stretch of rows at a time, and then puts the watermarks where they belong among the results.
class StretchOperator : public Operator {
 public:
  using Operator::Operator;

  Progress process(Input& input) final {
    RowBatch& out = rows_of(outputs_[0]);
    const std::uint32_t first_result = out.size();
    Rows rows = range_(input.position, std::min(input.limit, input.position + std::max(out.room(), 1U)));
    const Rows sources = rows.empty() ? rows : map(rows_of(input.batch), rows, out);
    input.position += static_cast<std::uint32_t>(rows.size());

    const std::vector<Mark>& marks = input.batch.marks();
    std::uint32_t results = 0;
    for (; input.next_mark < marks.size() && marks[input.next_mark].position <= input.position; ++input.next_mark) {
      const Mark& mark = marks[input.next_mark];
      while (results < sources.size() && sources[results] < mark.position) ++results;
      outputs_.mark_main(first_result + results, mark.watermark);
    }
    return input.position == input.batch.size() ? Progress::done : Progress::more;
  }

 private:
  /// Returns the row that each result has come from. It may shorten `rows` to those that it has taken.
  virtual Rows map(const RowBatch& batch, Rows& rows, RowBatch& out) = 0;

  RowRange range_;
};

class Calculation final : public StretchOperator {
 public:
  Calculation(const OperatorSetup& setup, const std::vector<Expression>& conditions,
              const std::vector<Expression>& columns)
      : StretchOperator(setup), columns_(columns, Surroundings::of(context_)) {
    for (const Expression& condition : conditions) {
      conditions_.emplace_back(std::span(&condition, 1), Surroundings::of(context_));
    }
  }

 private:
  Rows map(const RowBatch& batch, Rows& rows, RowBatch& out) override {
    Rows chosen = rows;
    for (Evaluator& condition : conditions_) {
      chosen = condition.select(batch, chosen);
      if (chosen.empty()) return chosen;
    }
    out.append(batch, chosen, columns_.evaluate(batch, chosen));
    return chosen;
  }

  std::vector<Evaluator> conditions_;
  Evaluator columns_;
};

class ExpandingOperator : public StretchOperator {
 public:
  ExpandingOperator(const OperatorSetup& setup, Expansion expansion)
      : StretchOperator(setup), expansion_(std::move(expansion)) {}

 protected:
  std::size_t first_added() const { return expansion_.kept.size(); }
  std::size_t columns_added() const { return expansion_.output.size() - first_added(); }

 private:
  /// Fills the added columns for one row, and returns how many results it has.
  virtual std::size_t expand(const RowBatch& batch, const Column& subject, std::uint32_t row, RowBatch& out) = 0;
  /// Whether `expand` has filled the output before it was done, and so is to be given the same row again.
  virtual bool is_midway() const { return false; }

  Rows map(const RowBatch& batch, Rows& rows, RowBatch& out) final {
    out.shape(expansion_.output);
    sources_.clear();
    std::size_t taken = 0;
    try {
      do {
        const std::size_t results = expand(batch, batch.column(expansion_.subject), rows[taken], out);
        sources_.insert(sources_.end(), results, rows[taken]);
      } while (!is_midway() && ++taken < rows.size() && sources_.size() < out.room());
    } catch (...) {
      throw current_error(batch.origin(rows[taken]));
    }
    rows = rows.first(taken);
    for (std::size_t column = 0; column < first_added(); ++column) {
      out.column(column).append(batch.column(expansion_.kept[column]), sources_);
    }
    out.commit(batch, sources_);
    return sources_;
  }

  Expansion expansion_;
  Positions sources_;
};

class Unnesting final : public ExpandingOperator {
 public:
  Unnesting(const OperatorSetup& setup, const Expansion& expansion, const Type& collection, std::size_t parts,
            bool outer)
      : ExpandingOperator(setup, expansion),
        of_rows_(collection.id == TypeId::array && collection.part(0).id == TypeId::row),
        parts_(parts),
        outer_(outer),
        nulls_(columns_added(), '\0') {}

 private:
  std::size_t expand(const RowBatch&, const Column& subject, std::uint32_t row, RowBatch& out) override {
    RowReader elements(subject.is_null(row) ? Text() : subject.get<Text>(row));
    Int count = 0;
    while (!elements.at_end()) {
      if (of_rows_) {
        decode_row(elements.read<Text>().value_or(Text(nulls_).substr(0, parts_)), out, first_added());
      } else {
        for (std::size_t part = 0; part < parts_; ++part) elements.read_into(out.column(first_added() + part));
      }
      ++count;
      if (columns_added() > parts_) out.column(first_added() + parts_).push(count);
    }
    if (count > 0 || !outer_) return count;
    decode_row(nulls_, out, first_added());
    return 1;
  }

  bool of_rows_;
  std::size_t parts_;
  bool outer_;
  std::string nulls_;
};

class Repetition final : public ExpandingOperator {
 public:
  using ExpandingOperator::ExpandingOperator;

 private:
  std::size_t expand(const RowBatch&, const Column& subject, std::uint32_t row, RowBatch& out) override {
    if (left_ == 0 && !subject.is_null(row)) left_ = std::max<Int>(subject.get<Int>(row), 0);
    const Int copies = std::min<Int>(left_, std::max(out.room(), 1U));
    left_ -= copies;
    return copies;
  }

  bool is_midway() const override { return left_ > 0; }

  Int left_ = 0;
};

class WindowAssignment final : public ExpandingOperator {
 public:
  WindowAssignment(const OperatorSetup& setup, const Expansion& expansion, std::shared_ptr<const WindowGrid> grid,
                   const Type& time)
      : ExpandingOperator(setup, expansion), windows_{std::move(grid)}, clock_face_(time, context_.options.time_zone) {}

 private:
  std::size_t expand(const RowBatch& batch, const Column& subject, std::uint32_t row, RowBatch& out) override {
    std::size_t count = 0;
    windows_.for_each_window(row, clock_face_.local(event_time_at(subject, batch, row)), [&](const Window& window) {
      clock_face_.append_columns(window, out, first_added());
      if (++count > most_windows)
        throw Error("a row is in over a million windows\n  GROUP BY the window directly, or slide it further.");
    });
    return count;
  }

  static constexpr std::size_t most_windows = 1'000'000;

  GridWindows windows_;
  ClockFace clock_face_;
};

}  // namespace

OperatorFactory calculation(std::vector<Expression> conditions, std::vector<Expression> columns) {
  return operator_factory<Calculation>(std::move(conditions), std::move(columns));
}

OperatorFactory unnesting(Expansion expansion, const Type& collection, std::size_t parts, bool outer) {
  return operator_factory<Unnesting>(std::move(expansion), collection, parts, outer);
}

OperatorFactory repetition(Expansion expansion) { return operator_factory<Repetition>(std::move(expansion)); }

OperatorFactory window_assignment(Expansion expansion, std::shared_ptr<const WindowGrid> grid, const Type& time) {
  return operator_factory<WindowAssignment>(std::move(expansion), std::move(grid), time);
}

}  // namespace flow::sql
