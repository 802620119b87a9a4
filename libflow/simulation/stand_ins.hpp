#pragma once

// A simulated job must touch nothing real, so each of its sinks becomes its model, or a file sink on the simulated
// disk.

#include <memory>
#include <string>
#include <vector>

#include "libflow/api/job.hpp"
#include "libflow/plan/program.hpp"
#include "libflow/simulation/expectation.hpp"

namespace flow {

/// Throws an `Error` that names any operator for which there is no stand-in.
Job with_stand_ins(const Job& job);

/// `job` comes from `with_stand_ins`. The programs of one job share their state and their output.
std::shared_ptr<const Program> compile_for_simulation(const Job& job, Options options);

/// Gives the programs of one run new models of their outside systems, which they share.
void renew_models(std::vector<std::shared_ptr<const Program>>& programs);

/// A note on each sink that is not itself tested.
std::vector<std::string> substitutions(const Job& job);

/// `program` comes from `compile_for_simulation`.
CommittedOutput read_committed_output(const Program& program, FileSystem& files);

}  // namespace flow
