#include <algorithm>

#include <fmt/core.h>

#include "libflow/connectors/files/file_records.hpp"
#include "libflow/connectors/files/rotations.hpp"
#include "libflow/formats/bytes/lines.hpp"
#include "libflow/formats/file_changes.hpp"
#include "libflow/formats/file_listing.hpp"

namespace flow {
namespace {

using formats::OpenFile;

/// A place in one generation of a followed file, whatever its name is by now.
struct FollowedPlace {
  std::uint64_t identity = 0;
  /// Rotations that were last written after this are later generations.
  std::int64_t modified = 0;
  /// Its first bytes. Empty until a generation has been opened.
  ReadRange head;
  std::uint64_t offset = 0;
};
BOOST_DESCRIBE_STRUCT(FollowedPlace, (), (identity, modified, head, offset))

class Follower final : public RecordReader {
 public:
  Follower(const FileInput& input, const Schema& schema, const FollowedPlace& place, const OperatorContext& context)
      : input_(input), schema_(schema), context_(context), files_(context.environment.files), place_(place) {}

  Outcome next(void* record) override {
    for (bool looked = false;; looked = true) {
      const Outcome outcome = rows_ ? outcome_for(rows_->next(record), Outcome::empty) : Outcome::empty;
      if (outcome != Outcome::empty || (looked && !superseded_)) return outcome;
      look();
    }
  }

  const BadRecord& bad_record() const override { return rows_->bad_record(); }
  std::uint64_t record_offset() const override { return rows_->record_offset(); }

  Bytes position() const override {
    FollowedPlace place = place_;
    if (rows_) place.offset = rows_->offset();
    return pack(place);
  }

 private:
  static constexpr std::uint64_t head_bytes = 4096;

  /// Called when all that could be read has been.
  void look() {
    if (rows_) place_.offset = rows_->offset();
    if (rows_ && !holds_what_was_read(*text_)) rows_.reset();
    const std::optional<FileInfo> live = files_.find(input_.path);
    if (rows_ && live && live->identity == place_.identity) {
      superseded_ = false;
      return read_on(*live, false);
    }

    std::vector<FileInfo> generations = rotations_of(files_, input_.path);
    // Its writer may go on with the old file until it has begun the new one.
    if (live && has_a_line(*live)) generations.push_back(*live);
    const auto own = find_own(generations);
    const auto is_later = [&](const FileInfo& file) {
      return file.modified > place_.modified || file.path == input_.path;
    };
    const auto successor = own != generations.end() ? own + 1 : std::ranges::find_if(generations, is_later);
    const bool has_successor = successor != generations.end();

    if (!rows_ && own != generations.end()) open(*own);
    if (rows_ && !(std::exchange(superseded_, has_successor) && has_successor)) {
      return own != generations.end() ? read_on(*own, has_successor) : rows_->read_on(has_successor);
    }
    superseded_ = false;
    if (has_successor) move_on_to(*successor);
  }

  /// By its identity if it was renamed, or else by its content if it was copied.
  std::vector<FileInfo>::const_iterator find_own(const std::vector<FileInfo>& generations) const {
    if (place_.head.end == 0) return generations.end();
    const auto has_content = [&](const FileInfo& file) {
      // Compression keeps a file's time only to the second.
      return file.modified / 1'000'000'000 >= place_.modified / 1'000'000'000 &&
             holds_what_was_read(OpenFile(files_, file.path));
    };
    const auto renamed = std::ranges::find(generations, place_.identity, &FileInfo::identity);
    return renamed != generations.end() && has_content(*renamed) ? renamed
                                                                 : std::ranges::find_if(generations, has_content);
  }

  bool holds_what_was_read(const OpenFile& file) const {
    return is_unchanged(file, place_.head) && (place_.offset == 0 || file.has_byte_at(place_.offset - 1));
  }

  bool has_a_line(const FileInfo& file) const {
    const OpenFile text(files_, file.path);
    formats::FileWindow head(text, 0, formats::FileWindow::end_of_file);
    const char line_end = formats::find_line_end(head);
    return head.bytes().find(line_end) != std::string_view::npos || !head.holds_the_end();
  }

  void move_on_to(const FileInfo& file) {
    if (!rows_ && place_.head.end > 0) {
      context_.warn(
          fmt::format("{} was emptied or replaced, and no rotated copy lies beside it, so any rows after its first {} "
                      "bytes were never read\n  The job goes on with {}.",
                      input_.path, place_.offset, file.path));
    }
    place_ = {};
    open(file);
    read_on(file, false);
  }

  void open(const FileInfo& file) {
    superseded_ = false;
    text_.emplace(files_, file.path);
    rows_.emplace(*text_, input_, FileSplit{file.path, place_.offset, place_.offset}, schema_,
                  context_.options.time_zone);
    place_.identity = file.identity;
  }

  void read_on(const FileInfo& file, bool to_its_end) {
    place_.modified = file.modified;
    if (place_.head.end < head_bytes) {
      std::string head(head_bytes, '\0');
      place_.head = hashed(*text_, 0, text_->bytes->read_at(0, head));
    }
    rows_->read_on(to_its_end);
  }

  const FileInput& input_;
  const Schema& schema_;
  const OperatorContext& context_;
  FileSystem& files_;
  FollowedPlace place_;
  std::optional<OpenFile> text_;
  std::optional<FileReader> rows_;
  /// The open generation is being read to its very end, as a later one has begun.
  bool superseded_ = false;
};

class FollowedFile final : public FileRecords {
 public:
  using FileRecords::FileRecords;

  SourceTraits traits() const override {
    return {.name = "follow",
            .finite = false,
            .blocking = true,
            .poll_interval = Duration(20),
            .path = settings_.input.path};
  }

  std::vector<Bytes> list_splits(const OperatorContext& context) const override {
    const std::string& path = settings_.input.path;
    check_options(settings_.input, schema_, context.options.time_zone);
    const std::optional<FileInfo> file = context.environment.files.find(path);
    if (file ? file->kind != FileKind::file : is_pattern(path)) {
      throw Error(path + " is not one file, so it cannot be followed\n  Watch it instead.");
    }
    if (!file) refuse_missing_input(path);
    if (!OpenFile(context.environment.files, path, settings_.input.encoding).plain) {
      throw Error(path + " is compressed or not UTF-8, so it cannot be followed\n  Watch it instead.");
    }
    // Those that are there already are history.
    const std::vector<FileInfo> rotations = rotations_of(context.environment.files, path);
    return {pack(FollowedPlace{.modified = rotations.empty() ? 0 : rotations.back().modified, .head = {}})};
  }

  void resume(std::vector<Bytes>&, const OperatorContext&) const override {}

  std::string describe(const Bytes&, std::uint64_t offset, const Environment&) const override {
    return fmt::format("{}, or a rotation of it, at byte {}", settings_.input.path, offset);
  }

  std::unique_ptr<RecordReader> open(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<Follower>(settings_.input, schema_, unpack<FollowedPlace>(split, "its state"), context);
  }
};

}  // namespace

std::shared_ptr<const RecordInput> followed_file(const FileSettings& settings, const Schema& schema) {
  return std::make_shared<const FollowedFile>(settings, schema);
}

}  // namespace flow
