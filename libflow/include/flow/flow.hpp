#pragma once

// All that a job needs.

#include "libflow/api/job.hpp"
#include "libflow/api/keyed_stream.hpp"
#include "libflow/api/main.hpp"
#include "libflow/api/run.hpp"
#include "libflow/connectors/callback_sink.hpp"
#include "libflow/connectors/container_sink.hpp"
#include "libflow/connectors/file_sink.hpp"
#include "libflow/connectors/file_source.hpp"
#include "libflow/connectors/generator_source.hpp"
#include "libflow/connectors/piped_source.hpp"
#include "libflow/connectors/print_sink.hpp"
#include "libflow/metrics/user_metrics.hpp"
#include "libflow/state/list_state.hpp"
#include "libflow/state/map_state.hpp"
#include "libflow/state/value_state.hpp"
#include "libflow/time/time_text.hpp"
#include "libflow/types/decimal.hpp"
