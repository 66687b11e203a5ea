#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/calib/document.hpp"

// What people's names for things mean. A camera's label is "left", "right", a number, or, where a
// file uses its own words, any other text.
namespace stereoscope {

enum class Field {
  matrix,
  distortion,
  rectification,
  projection,
  rotation,
  translation,
  width,
  height,
  size,
  model,
  fisheye_flag
};

struct KeyMeaning {
  Field field;
  std::string label;  ///< Empty if the key names no camera.
};

std::optional<KeyMeaning> meaning_of(const Entry& entry);

/// The label in a squashed word such as "l", "rightcamera" or "cam0"; empty if there is none.
std::string standard_label(std::string_view word);

/// A different label for each file of one camera: from the camera's name, the file's or the
/// folder's if those tell them apart, and otherwise 0, 1, ... in the order given.
std::vector<std::string> label_camera_files(const std::vector<const Document*>& documents);

/// The same files by their cameras' numbers. Left and right are 0 and 1.
std::map<int, const Document*> number_camera_files(const std::vector<const Document*>& documents);
std::vector<int> camera_numbers(const std::map<int, const Document*>& files);

/// What `maps` wrote may lie beside its calibration. Its P1 and P2 are only for its tables.
bool is_our_table_file(const Document& document);

}  // namespace stereoscope
