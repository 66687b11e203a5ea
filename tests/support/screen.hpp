#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

// The X server's own view of our windows, through xdotool and XCB.
namespace stereoscope::test {

/// Gives what it printed, without the line end.
std::string xdotool(std::vector<std::string> words);

/// The id of the visible window whose title starts so; empty if there is none.
std::string find_window(const std::string& title = "Stereoscope");

/// A window's pixels, as blue, green and red.
cv::Mat3b grab(const std::string& window);

}  // namespace stereoscope::test
