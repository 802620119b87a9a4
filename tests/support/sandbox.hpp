#pragma once

#include <algorithm>
#include <sstream>
#include <string>

#include "tests/support/events.hpp"
#include "tests/support/memory_file_system.hpp"

namespace flow::test {

/// A job to build, and all that it needs to run in virtual time with its files in memory.
struct Sandbox {
  TestRun start() { return TestRun(job, {.options = options, .files = &disk}); }
  Summary finish() { return start().finish(); }

  /// Writes the events as CSV, under a header.
  void write_events(const std::string& path, const Events& events) {
    std::string text = "key,value,time\n";
    for (const Event& event : events) {
      text += event.key + "," + std::to_string(event.value) + "," + to_string(event.time) + "\n";
    }
    disk.write(path, text);
  }

  /// Every file in the folder and its sub-folders, committed or not.
  Lines paths_below(const std::string& folder) {
    Lines paths;
    if (!disk.find(folder)) return paths;
    for (const FileInfo& entry : disk.list(folder)) {
      const Lines found = entry.kind == FileKind::folder ? paths_below(entry.path) : Lines{entry.path};
      paths.insert(paths.end(), found.begin(), found.end());
    }
    return paths;
  }

  /// The lines of the committed ones, sorted.
  Lines committed_lines(const std::string& folder) {
    Lines lines;
    for (const std::string& path : paths_below(folder)) {
      if (path[path.rfind('/') + 1] == '.') continue;
      std::istringstream text(disk.read(path));
      for (std::string line; std::getline(text, line);) lines.push_back(line);
    }
    std::ranges::sort(lines);
    return lines;
  }

  MemoryFileSystem disk;
  Options options;
  Job job;
  Observer seen;
};

}  // namespace flow::test
