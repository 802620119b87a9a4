#pragma once

// For jobs that talk to CAF actors of your own, or run in your own actor system.

#include <flow/flow.hpp>

#include "actors/user/actor_sink.hpp"
#include "actors/user/actor_source.hpp"
#include "actors/user/ask.hpp"
#include "actors/user/records_as_messages.hpp"
#include "actors/user/start.hpp"
