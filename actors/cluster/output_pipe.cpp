#include "actors/cluster/output_pipe.hpp"

#include <array>
#include <fcntl.h>

namespace flow {
namespace {

constexpr int wanted_capacity = 256 << 10;
constexpr std::size_t longest_whole_line = 16 << 20;

}  // namespace

OutputPipe::OutputPipe() {
  std::array<int, 2> ends{};
  check_call<Outage>(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
  reading_end_ = Descriptor(ends[0]);
  writing_end_ = Descriptor(ends[1]);
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  ::fcntl(ends[0], F_SETPIPE_SZ, wanted_capacity);
  capacity_ = check_call(::fcntl(ends[0], F_GETPIPE_SZ), "cannot size a pipe");
}

std::string OutputPipe::read_lines() {
  if (!reading_end_) return {};
  const std::size_t held = unfinished_.size();
  unfinished_.resize(held + capacity_);
  const ssize_t count = ::read(reading_end_.get(), &unfinished_[held], capacity_);
  unfinished_.resize(held + std::max<ssize_t>(count, 0));
  if (count == 0) reading_end_ = Descriptor();

  const std::size_t end = unfinished_.size() > longest_whole_line ? unfinished_.size() : unfinished_.rfind('\n') + 1;
  std::string lines = unfinished_.substr(0, end);
  unfinished_.erase(0, end);
  return lines;
}

}  // namespace flow
