#include <iostream>
#include <random>

#include "libflow/platform/environment.hpp"

namespace flow {
namespace {

class RealClock final : public Clock {
 public:
  Timestamp now() const override { return Timestamp(std::chrono::floor<Duration>(std::chrono::system_clock::now())); }
  std::chrono::nanoseconds elapsed() const override { return std::chrono::steady_clock::now().time_since_epoch(); }
};

class RealRandom final : public Random {
 public:
  std::uint64_t next() override {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>()(device);
  }
};

}  // namespace

Environment real_environment() {
  static const RealClock clock;
  static RealRandom random;
  return {clock, random, local_file_system(), std::cout};
}

}  // namespace flow
