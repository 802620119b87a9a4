#include "libflow/simulation/incident.hpp"

#include <array>

#include <fmt/core.h>

namespace flow {
namespace {

struct Words {
  std::string_view kind;
  /// Of the node, its peer and the duration.
  std::string_view sentence;
};

/// In the order of `Mishap`.
constexpr std::array<Words, 11> words{{
    {"TaskManager crash", "{0} is killed, and stays away for {2}"},
    {"TaskManager crash", "{0} loses power for {2}"},
    {"worker crash", "the subtasks of {0} are killed"},
    {"power cut", "all machines lose power for {2}"},
    {"partition", "{0} is cut off from {1} for {2}"},
    {"delay", "messages between {0} and {1} are slow for {2}"},
    {"broken connection", "the connection between {0} and {1} breaks"},
    {"stalled subtask", "a subtask of {0} stalls for {2}"},
    {"frozen node", "{0} freezes for {2}"},
    {"disk error", "the disk fails {0} for {2}"},
    {"stop with a savepoint", "the user stops the job for {2}"},
}};

const Words& words_for(Mishap mishap) { return words.at(static_cast<std::size_t>(mishap)); }

}  // namespace

std::string name_of(NodeId node) {
  return node == job_manager_node ? "JobManager" : fmt::format("TaskManager {}", node);
}

std::string_view kind_of(const Incident& incident) {
  const bool crash = incident.mishap == Mishap::process_crash || incident.mishap == Mishap::machine_crash;
  return crash && incident.node == job_manager_node ? "JobManager crash" : words_for(incident.mishap).kind;
}

std::string to_string(const Incident& incident) {
  return fmt::format(fmt::runtime(words_for(incident.mishap).sentence), name_of(incident.node), name_of(incident.peer),
                     in_seconds(incident.lasts));
}

std::string in_seconds(std::chrono::nanoseconds time) {
  return fmt::format("{:.6f} s", std::chrono::duration<double>(time).count());
}

}  // namespace flow
