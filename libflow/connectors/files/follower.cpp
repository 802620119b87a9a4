#include "libflow/connectors/files/follower.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/connectors/files/file_identity.hpp"
#include "libflow/connectors/files/file_records.hpp"
#include "libflow/connectors/files/rotations.hpp"
#include "libflow/formats/bytes/lines.hpp"
#include "libflow/formats/file_changes.hpp"
#include "libflow/formats/file_listing.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;
using formats::OpenFile;

class Follower final : public RecordReader {
 public:
  Follower(const FileInput& input, const Schema& schema, FollowedPlace place, const OperatorContext& context)
      : input_(input),
        schema_(schema),
        context_(context),
        files_(context.environment.files),
        place_(std::move(place)) {}

  Outcome next(void* record) override {
    for (bool looked = false;; looked = true) {
      if (late_) {
        const Outcome outcome = outcome_for(late_->rows.next(record), Outcome::empty);
        Generation& generation = place_.past[late_->generation];
        generation.offset = late_->rows.offset();
        if (outcome != Outcome::empty) return outcome;
        note_sighting(generation, late_->file);
        late_.reset();
      }
      const Outcome outcome = rows_ ? outcome_for(rows_->next(record), Outcome::empty) : Outcome::empty;
      if (outcome != Outcome::empty || (looked && !superseded_)) return outcome;
      look();
    }
  }

  const BadRecord& bad_record() const override { return (late_ ? late_->rows : *rows_).bad_record(); }
  std::uint64_t record_offset() const override { return (late_ ? late_->rows : *rows_).record_offset(); }

  Bytes position() const override {
    FollowedPlace place = place_;
    if (rows_) place.current.offset = rows_->offset();
    return pack(place);
  }

 private:
  using Files = std::vector<FileInfo>;

  /// What a writer has added to a past generation, which it still had open.
  struct LateRows {
    std::size_t generation;
    FileInfo file;
    FileReader rows;
  };

  /// Called when all that could be read has been.
  void look() {
    Generation& current = place_.current;
    if (rows_) current.offset = rows_->offset();
    if (rows_ && !current.is_held_by(*text_)) rows_.reset();
    const std::optional<FileInfo> live = files_.find(input_.path);
    if (is_open(live) && !must_list(*live)) return read_on(*live, false);

    // A rotation takes several steps. Whatever was concluded in the middle of one is undone.
    const FollowedPlace before = place_;
    const std::optional<OpenFile> text = rows_ ? text_ : std::nullopt;
    const Files rotations = rotations_of(files_, input_.path);
    try {
      look_among(rotations, live);
      if (are_still(rotations, live)) return;
    } catch (const Error&) {
      if (are_still(rotations, live)) throw;
    }
    place_ = before;
    text_ = text;
    rows_ = text ? std::optional(rows_from(*text, current.offset)) : std::nullopt;
    late_.reset();
    superseded_ = false;
  }

  bool is_open(const std::optional<FileInfo>& live) const {
    return rows_ && live && live->identity == place_.current.identity;
  }

  bool are_still(const Files& rotations, const std::optional<FileInfo>& live) const {
    const auto same = [](const FileInfo& now, const FileInfo& then) {
      return now.path == then.path && now.identity == then.identity;
    };
    return std::ranges::equal(rotations_of(files_, input_.path), rotations, same) &&
           !(live && has_moved(files_, *live));
  }

  void look_among(const Files& rotations, const std::optional<FileInfo>& live) {
    const bool reads_live = is_open(live);
    Files unread = unread_among(rotations);
    if (late_) return;
    // Its writer may go on with the old file until it has begun the new one.
    if (live && (reads_live || has_a_line(*live))) unread.push_back(*live);
    const std::optional<FileInfo> own = take_own(unread);
    if (own && (!rows_ || (reads_live && own->path != input_.path))) open(*own);
    if (own && own->path == input_.path) return read_on(*own, false);

    const bool was_read_to_its_end = std::exchange(superseded_, rows_ && !unread.empty());
    if (!unread.empty() && (!rows_ || was_read_to_its_end)) return move_on_to(unread.front());
    if (own) return read_on(*own, superseded_);
    if (rows_) rows_->read_on(superseded_);
  }

  /// A file of which only a header has been read looks the same after it was emptied and begun anew.
  bool must_list(const FileInfo& live) const {
    return context_.environment.clock.elapsed() >= next_listing_ ||
           (place_.current.offset < Generation::head_bytes && !is_as_it_was(live, place_.current));
  }

  /// Oldest first. Sets `late_` if a past generation has grown.
  Files unread_among(Files rotations) {
    next_listing_ = context_.environment.clock.elapsed() + 500ms;
    const Timestamp now = context_.environment.clock.now();
    std::erase_if(place_.past,
                  [&](const Generation& past) { return now - past.missing_since.value_or(now) > forget_file_after; });

    std::erase_if(rotations, [&](const FileInfo& file) { return file.size == 0; });
    const auto found = take_files_of(place_.past, place_.current, rotations, files_);
    for (std::size_t index = 0; index < found.size(); ++index) {
      Generation& past = place_.past[index];
      past.missing_since = found[index] ? std::nullopt : std::optional(past.missing_since.value_or(now));
      if (found[index] && !late_ && !is_as_it_was(*found[index], past)) look_for_late_rows(index, *found[index]);
    }
    std::erase_if(rotations, [&](const FileInfo& file) {
      if (in_seconds(file.modified) < in_seconds(place_.since)) return true;
      if (!is_unreadable_archive(file.path)) return !OpenFile(files_, file.path).has_byte_at(0);
      if (rows_ && in_seconds(file.modified) == in_seconds(place_.current.modified)) return true;
      // It is still being compressed.
      if (files_.find(file.path.substr(0, file.path.rfind('.')))) return true;
      throw Error(file.path + " is neither gzip nor zstd, and may hold unread rows\n" +
                  "  Decompress it, or move it away, and run the same command.");
    });
    return rotations;
  }

  void look_for_late_rows(std::size_t index, const FileInfo& file) {
    Generation& past = place_.past[index];
    if (past.offset == Generation::all || is_unreadable_archive(file.path)) return note_sighting(past, file);
    const OpenFile text(files_, file.path);
    if (!text.has_byte_at(past.offset)) return note_sighting(past, file);
    late_.emplace(LateRows{index, file, rows_from(text, past.offset)});
    late_->rows.read_on(!text.plain);
  }

  /// Finds the current generation by its identity if it was renamed, or else by its content if it was copied.
  std::optional<FileInfo> take_own(Files& unread) const {
    const Generation& current = place_.current;
    if (current.head.end == 0) return std::nullopt;
    const auto holds_it = [&](const FileInfo& file) {
      if (rows_ && file.path == input_.path && file.identity == current.identity) return true;
      return in_seconds(file.modified) >= in_seconds(current.modified) &&
             current.is_held_by(OpenFile(files_, file.path));
    };
    auto own = std::ranges::find(unread, current.identity, &FileInfo::identity);
    if (own == unread.end() || !holds_it(*own)) own = std::ranges::find_if(unread, holds_it);
    if (own == unread.end()) return std::nullopt;
    if (own->path == input_.path) {
      // A copy that goes on otherwise shows that the file was emptied, though it starts as before.
      own = std::ranges::find_if(unread.begin(), own, [&](const FileInfo& copy) {
        return holds_it(copy) &&
               !is_unchanged(OpenFile(files_, input_.path),
                             bytes_from(OpenFile(files_, copy.path), current.offset, Generation::head_bytes));
      });
    }
    FileInfo file = std::move(*own);
    unread.erase(own);
    return file;
  }

  bool has_a_line(const FileInfo& file) const {
    const OpenFile text(files_, file.path);
    formats::FileWindow head(text, 0, formats::FileWindow::end_of_file);
    const char line_end = formats::find_line_end(head);
    return head.bytes().contains(line_end) || !head.holds_the_end();
  }

  void move_on_to(const FileInfo& file) {
    if (!rows_ && place_.current.head.end > 0) {
      context_.warn(
          fmt::format("{} was emptied or replaced, and no rotated copy lies beside it, so any rows after its first {} "
                      "bytes were never read\n  The job goes on with {}.",
                      input_.path, place_.current.offset, file.path));
    }
    if (rows_) place_.past.push_back(place_.current);
    place_.current = {};
    open(file);
    read_on(file, false);
  }

  FileReader rows_from(const OpenFile& text, std::uint64_t offset) const {
    return {text, input_, FileSplit{text.path, offset, offset}, schema_, context_.options.time_zone};
  }

  void open(const FileInfo& file) {
    superseded_ = false;
    text_.emplace(files_, file.path);
    rows_ = rows_from(*text_, place_.current.offset);
  }

  void read_on(const FileInfo& file, bool to_its_end) {
    Generation& current = place_.current;
    note_sighting(current, file);
    if (current.head.end < Generation::head_bytes) current.head = bytes_from(*text_, 0, Generation::head_bytes);
    if (file.path == input_.path) place_.since = file.modified;
    superseded_ = to_its_end;
    rows_->read_on(to_its_end);
  }

  const FileInput& input_;
  const Schema& schema_;
  const OperatorContext& context_;
  FileSystem& files_;
  FollowedPlace place_;
  std::optional<OpenFile> text_;
  std::optional<FileReader> rows_;
  std::optional<LateRows> late_;
  /// The open generation is being read to its very end, as a later one has begun.
  bool superseded_ = false;
  std::chrono::nanoseconds next_listing_{};
};

}  // namespace

std::unique_ptr<RecordReader> follow(const FileInput& input, const Schema& schema, FollowedPlace place,
                                     const OperatorContext& context) {
  return std::make_unique<Follower>(input, schema, std::move(place), context);
}

}  // namespace flow
