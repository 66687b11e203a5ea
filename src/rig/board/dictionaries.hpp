#pragma once

#include <array>

#include "rig/board/board.hpp"

namespace stereoscope {

/// Those that OpenCV 4.5 has. Each of the first sixteen is the start of the next of its size.
inline constexpr std::array<MarkerDictionary, 21> marker_dictionaries{{
    {"4x4_50", 0, 4, 50},
    {"4x4_100", 1, 4, 100},
    {"4x4_250", 2, 4, 250},
    {"4x4_1000", 3, 4, 1000},
    {"5x5_50", 4, 5, 50},
    {"5x5_100", 5, 5, 100},
    {"5x5_250", 6, 5, 250},
    {"5x5_1000", 7, 5, 1000},
    {"6x6_50", 8, 6, 50},
    {"6x6_100", 9, 6, 100},
    {"6x6_250", 10, 6, 250},
    {"6x6_1000", 11, 6, 1000},
    {"7x7_50", 12, 7, 50},
    {"7x7_100", 13, 7, 100},
    {"7x7_250", 14, 7, 250},
    {"7x7_1000", 15, 7, 1000},
    {"aruco_original", 16, 5, 1024},
    {"apriltag_16h5", 17, 4, 30},
    {"apriltag_25h9", 18, 5, 35},
    {"apriltag_36h10", 19, 6, 2320},
    {"apriltag_36h11", 20, 6, 587},
}};

/// An AprilGrid's tags.
inline constexpr MarkerDictionary april_tags = marker_dictionaries.back();

}  // namespace stereoscope
