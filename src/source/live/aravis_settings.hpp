#pragma once

#include "source/live/aravis.hpp"

// Our settings, as a GenICam camera's features.
namespace stereoscope::aravis {

/// For a camera that is stopped. The result is the same if it already has some of them.
void apply_all(const Features& camera, const CameraSettings& settings);
/// Exposure and gain, which may change while it streams.
void apply_exposure(const Features& camera, const CameraSettings& settings);
CameraState read_state(const Features& camera, const CameraSettings& settings);

/// The features that decide what a frame shows and when it is taken, whoever set them. A camera
/// forgets them when it loses power.
std::vector<Feature> read_readout(const Features& camera);
void restore_readout(const Features& camera, const std::vector<Feature>& readout);

}  // namespace stereoscope::aravis
