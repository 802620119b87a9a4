#pragma once

#include <filesystem>
#include <memory>

#include "actors/cluster/cluster_node.hpp"
#include "actors/cluster/worker_brief.hpp"
#include "actors/task_manager/launcher.hpp"

namespace flow {

/// Starts each Worker as a process: the job's own executable, which it fetches from the Dispatcher unless it is in
/// `cache_folder`. `brief` is what all of them are told.
std::shared_ptr<Launcher> process_launcher(ClusterNode& node, WorkerBrief brief,
                                           const std::filesystem::path& cache_folder);

}  // namespace flow
