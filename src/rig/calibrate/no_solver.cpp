// In place of bundle_solver.cpp, for a build without Ceres.
#include "base/error.hpp"
#include "base/optional_parts.hpp"
#include "rig/calibrate/bundle.hpp"

namespace stereoscope::fit {
namespace {

[[noreturn]] void refuse() { throw Error("{}.", why_missing(OptionalPart::ceres)); }

}  // namespace

std::optional<double> adjust(Bundle& /*bundle*/, const std::stop_token& /*stop*/) { refuse(); }
bool adjust_pose(const Bundle& /*bundle*/, View& /*view*/) { refuse(); }
std::optional<Firmness> firmness_of(const Bundle& /*bundle*/) { refuse(); }

}  // namespace stereoscope::fit
