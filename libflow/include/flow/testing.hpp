#pragma once

// For testing a job in virtual time, and under faults.

#include <flow/flow.hpp>

#include "libflow/simulation/simulation.hpp"
#include "libflow/testing/test_run.hpp"
#include "libflow/testing/test_sink.hpp"
#include "libflow/testing/test_source.hpp"
