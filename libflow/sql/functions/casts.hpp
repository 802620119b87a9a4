#pragma once

#include "libflow/sql/expressions/kernel.hpp"

namespace flow::sql {

/// Whether every value of one type is held in the same way as one of the other.
bool keeps_values(const Type& from, const Type& to);

// Each of these kernels gives NULL for a value that cannot be cast. They are null if no value can.

std::unique_ptr<Kernel> cast_kernel(const Type& from, const Type& to);
/// Where neither type is nested, or the result is text.
std::unique_ptr<Kernel> scalar_cast_kernel(const Type& from, const Type& to);

}  // namespace flow::sql
