#pragma once

#include "libflow/runtime/operator.hpp"
#include "libflow/runtime/record_error.hpp"
#include "libflow/runtime/typed_batch.hpp"
#include "libflow/types/prefetch.hpp"

namespace flow {

/// The inner loop of every operator: hands it the input's records and watermarks in order.
/// `on_record` may move from its record, and returns whether there is room to go on. A watermark that was not done
/// is handed over again by the next call.
template <class T, class OnRecord, class OnWatermark>
Progress replay(Input& input, OnRecord on_record, OnWatermark on_watermark) {
  Record<T>* const first = typed<T>(input.batch).records().data();
  const std::vector<Mark>& marks = input.batch.marks();
  for (;; ++input.next_mark) {
    const bool marked = input.next_mark < marks.size() && marks[input.next_mark].position <= input.limit;
    Record<T>* const end = first + (marked ? marks[input.next_mark].position : input.limit);
    Record<T>* record = first + input.position;
    bool room = true;
    try {
      for (; record != end && room; ++record) {
        prefetch_beyond<false>(record);
        room = on_record(*record);
      }
    } catch (...) {
      throw current_error(record->origin);
    }
    input.position = static_cast<std::uint32_t>(record - first);
    if (!room) return Progress::more;
    if (!marked) return input.position == input.batch.size() ? Progress::done : Progress::more;
    if (const Progress progress = on_watermark(marks[input.next_mark].watermark); progress != Progress::done) {
      return progress;
    }
  }
}

/// For an operator with one input. Declare it `final`, so that `advance` is no virtual call.
template <class T, std::derived_from<Operator> Concrete, class OnRecord>
Progress replay(Concrete& self, Input& input, OnRecord on_record) {
  return replay<T>(input, on_record, [&self](Timestamp watermark) { return self.advance(watermark); });
}

}  // namespace flow
