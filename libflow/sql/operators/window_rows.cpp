// Window operators that give out the rows themselves.

#include "libflow/sql/operators/ranking.hpp"
#include "libflow/windows/slice_window_operator.hpp"
#include "libflow/windows/window_content.hpp"
#include "libflow/windows/window_operator.hpp"

namespace flow::sql {
namespace {

class WindowTopN final : public WindowedOperator {
 public:
  WindowTopN(const OperatorSetup& setup, const KeyedSetup& keyed, const WindowSetup& windows, const Ranking& ranking)
      : WindowedOperator(setup, keyed, windows), ranking_(ranking), sort_keys_(ranking.order) {
    using Self = Callback<WindowTopN, Top>;
    run_on<SliceWindowOperator<RowRef, Nothing, KeyOfRow, Self, Self>>(windows.grid_or_ends(), Lateness(), KeyOfRow(),
                                                                       Self{this}, Self{this});
  }

  void add(Top& top, const RowRef& row) {
    offer(top, sort_keys_.of(view_.batch(), row.row), [&] { return view_.kept(row.row); });
  }

  void merge(Top& top, const Top& later) const {
    for (const auto& ranked : later) offer(top, ranked.first, [&] { return Text(ranked.second); });
  }

  void emit(Text, const Window& window, const Top& top) {
    Int rank = 0;
    for (const auto& ranked : top) {
      const std::size_t columns = decode_row(ranked.second, out());
      if (ranking_.numbered) out().column(columns).push(++rank);
      out().commit(clock_face_.instant(window.last()));
    }
  }

 private:
  void offer(Top& top, Text sort_key, const auto& row) const {
    if (const auto place = place_in(top, sort_key, ranking_)) insert_at(*place, top, sort_key, row(), ranking_);
  }

  Ranking ranking_;
  SortKeys sort_keys_;
};

class SessionAssignment final : public WindowedOperator {
 public:
  SessionAssignment(const OperatorSetup& setup, const KeyedSetup& keyed, const WindowSetup& windows)
      : WindowedOperator(setup, keyed, windows) {
    using Self = Callback<SessionAssignment, std::string>;
    using Content = AggregatedContent<RowRef, Self>;
    run_on<WindowOperator<RowRef, Nothing, KeyOfRow, decltype(sessions(Duration())), EndTrigger, Content, Self>>(
        sessions(*windows.gap), Lateness(), KeyOfRow(), EndTrigger(), Content{{this}}, Self{this});
  }

  void add(std::string& rows, const RowRef& row) { encode(view_.kept(row.row), rows); }
  static void merge(std::string& rows, const std::string& later) { rows += later; }

  void emit(Text, const Window& window, const std::string& rows) {
    for (RowReader reader(rows); !reader.at_end();) {
      out().commit(clock_face_.append_columns(window, out(), decode_row(*reader.read<Text>(), out())));
    }
  }
};

}  // namespace

OperatorFactory window_top_n(KeyedSetup keyed, WindowSetup windows, Ranking ranking) {
  return operator_factory<WindowTopN>(std::move(keyed), std::move(windows), std::move(ranking));
}

OperatorFactory session_assignment(KeyedSetup keyed, WindowSetup windows) {
  return operator_factory<SessionAssignment>(std::move(keyed), std::move(windows));
}

}  // namespace flow::sql
