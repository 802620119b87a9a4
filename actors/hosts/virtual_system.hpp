#pragma once

#include <cstdint>
#include <iosfwd>
#include <random>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/scheduler/test_coordinator.hpp>

#include "actors/host.hpp"

namespace flow {

/// An actor system on the caller's thread, whose clock moves only when told to.
class VirtualSystem final : Clock, Random {
 public:
  VirtualSystem(Timestamp start, std::uint64_t seed, FileSystem& files, std::ostream& output);
  VirtualSystem(const VirtualSystem&) = delete;
  VirtualSystem& operator=(const VirtualSystem&) = delete;
  /// The actors must have been told to exit.
  ~VirtualSystem() override;

  caf::actor_system& system() { return system_; }
  const Host& host() const { return host_; }
  Timestamp now() const override { return start_ + std::chrono::floor<Duration>(elapsed()); }

  /// Runs actors until none has anything to do at this instant. Throws an `Error` if that never comes.
  void settle();
  /// Moves the clock, and settles at every timer on the way.
  void advance(Duration span);

 private:
  struct Config : caf::actor_system_config {
    Config();
  };

  std::chrono::nanoseconds elapsed() const override { return scheduler_.clock().now() - origin_; }
  std::uint64_t next() override { return random_(); }

  Config config_;
  caf::actor_system system_{config_};
  caf::scheduler::test_coordinator& scheduler_;
  caf::actor_clock::time_point origin_;
  Timestamp start_;
  std::mt19937_64 random_;
  Host host_;
};

}  // namespace flow
