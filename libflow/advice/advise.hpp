#pragma once

#include "libflow/advice/advice.hpp"
#include "libflow/advice/survey.hpp"

namespace flow::advice {

/// Reads the input once, by the time zone and the rule for bad records in `context.options`, and writes nothing.
Advice advise(const Question& question, const OperatorContext& context, const Workforce& workforce);

}  // namespace flow::advice
