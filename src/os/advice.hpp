#pragma once

#include <string_view>

// The words of messages that differ from system to system.
namespace stereoscope::advice {

/// Follows "On a hybrid laptop,".
extern const std::string_view draw_on_nvidia_gpu;
/// Sentences, less their full stops.
extern const std::string_view find_a_display;
extern const std::string_view allow_vsync;
extern const std::string_view install_ffmpeg;

extern const std::string_view temporary_folder_variable;
/// Two SOURCEs, for examples.
extern const std::string_view two_cameras;

}  // namespace stereoscope::advice
