#pragma once

#include "io/recording/pair_note.hpp"

// A correction as a recording keeps it: beside the calibration's files, which stay as they were.
namespace stereoscope {

/// Nothing if neither eye is turned.
std::optional<EyeTurns> turns_between(const RectifiedRig& given, const RectifiedRig& corrected);

std::shared_ptr<const RectifiedRig> turned(const RectifiedRig& given, const EyeTurns& turns);

/// Replaces the rig and its tables. Throws unless it is a pair's, with lenses.
void apply_turns(Calibration& calibration, const EyeTurns& turns);

}  // namespace stereoscope
