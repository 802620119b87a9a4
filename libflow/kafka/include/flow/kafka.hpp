#pragma once

// Kafka topics as sources and sinks. Link flow::kafka.

#include "libflow/kafka/sink/topic_sink.hpp"
#include "libflow/kafka/source/topic_source.hpp"
