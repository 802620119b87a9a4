#include "libflow/formats/bytes/lines.hpp"

namespace flow::formats {

char find_line_end(FileWindow& head) {
  for (;;) {
    head.extend();
    const std::string_view bytes = head.bytes();
    if (bytes.contains('\n')) return '\n';
    // The last byte may be half of a CRLF.
    if (!bytes.empty() && bytes.find('\r') < bytes.size() - 1) return '\r';
    if (head.holds_the_end() || bytes.size() > max_record_bytes) return '\n';
  }
}

std::uint64_t LineCounter::line_at(std::uint64_t offset) {
  // The file may have grown since the last call.
  window_.grow_to(FileWindow::end_of_file, true);
  while (window_.offset() < offset && !window_.exhausted()) {
    if (window_.bytes().empty()) window_.extend();
    const std::string_view passed = window_.bytes().substr(0, offset - window_.offset());
    line_ += static_cast<std::uint64_t>(std::ranges::count(passed, line_end_));
    window_.consume(passed.size());
  }
  return line_;
}

}  // namespace flow::formats
