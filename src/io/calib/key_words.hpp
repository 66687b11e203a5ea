#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stereoscope {

using Words = std::vector<std::string>;

/// The words of one level of a key, in lower case: "T_cam2world" gives t, cam, to, world.
Words words_of(std::string_view name);

/// Whether it is a word for a camera, with no eye or number: "cam".
bool is_camera_word(std::string_view word);
/// Whether it is a word for a frame that is no camera's: "world" or "imu".
bool is_reference_word(std::string_view word);

}  // namespace stereoscope
