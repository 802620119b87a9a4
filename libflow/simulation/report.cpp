#include <fmt/core.h>

#include "libflow/simulation/simulation.hpp"

namespace flow {
namespace {

std::string table(std::string_view heading, const std::map<std::string, std::uint64_t>& counts) {
  if (counts.empty()) return {};
  std::string text = fmt::format("{}:\n", heading);
  for (const auto& [name, count] : counts) text += fmt::format("  {:>8}  {}\n", count, name);
  return text;
}

}  // namespace

std::string to_string(const SimulationReport& report) {
  std::string text = table("Faults", report.faults) + table("Crashes aimed at", report.aimed_crashes);
  text += fmt::format("Checkpoints: {}. Restores: {}. Seeds that restored in mid-input: {} of {}.\n",
                      report.checkpoints, report.restores, report.seeds_restored_in_mid_input, report.seeds);
  for (const std::string& note : report.notes) text += "note: " + note + "\n";
  if (report.finding) return text + fmt::format("Seed {} FAILED: {}\n", report.finding->seed, report.finding->text);
  return text + (report.exact ? "Passed: every run finished, and no row was lost, repeated or changed.\n"
                              : "Passed: every run finished, and what could be compared was the same.\n");
}

}  // namespace flow
