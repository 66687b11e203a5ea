// What we read from a picture's header ourselves: its size, EXIF, MPO's index and JPS's descriptor.
#include "fuzzing.hpp"
#include "io/frames/picture_headers.hpp"

void stereoscope::fuzz(std::string_view input) {
  size_in_header(input);
  orientation_in_header(input);
  layout_in_header(input);
  if (const auto eyes = stereo_pictures(input, input.size() % 2 == 0)) {
    for (const std::string_view eye : *eyes) size_in_header(eye);
  }
}
