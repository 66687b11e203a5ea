#pragma once

#include <vector>

#include "base/error.hpp"
#include "capture/options/options.hpp"
#include "rig/health/delivery.hpp"

// What `check` learns from the files themselves, and not from the pairs that they give.
namespace stereoscope {

/// Each source's timestamps or frame numbers; empty where it has neither.
std::vector<health::FrameMarks> marks_of_files(const Options& options);

/// If opening was refused because a headerless file does not fit its stated format: the format that
/// its bytes do fit, if they show one.
health::Findings explain_refusal(const Options& options, const Exception& refusal);

}  // namespace stereoscope
