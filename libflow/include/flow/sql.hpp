#pragma once

// SQL within a C++ job. Link with `flow::sql` as well as `flow::flow`.

#include <flow/flow.hpp>

#include "libflow/sql/bridge/tables.hpp"
