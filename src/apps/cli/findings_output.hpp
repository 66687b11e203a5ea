#pragma once

#include <string>

#include "apps/cli/output.hpp"
#include "rig/health/finding.hpp"

namespace stereoscope {

/// A list of objects with a code, a message and a remedy.
Json describe_findings(const health::Findings& findings);

/// A paragraph each, for people.
std::string findings_text(const health::Findings& findings);

}  // namespace stereoscope
