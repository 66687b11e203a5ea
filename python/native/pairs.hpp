#pragma once

#include "native/interpreter.hpp"
#include "native/lender.hpp"

namespace stereoscope::python {

struct Pair {
  std::shared_ptr<Loan> loan;
};

/// Adds `Array`, `Image` and `Pair`.
void bind_pairs(nb::module_& module);

}  // namespace stereoscope::python
