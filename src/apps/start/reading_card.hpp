#pragma once

#include <imgui.h>

#include <optional>

#include "apps/start/reading_preview.hpp"
#include "compute/gl/handles.hpp"

namespace stereoscope {

/// One reading in the chooser: its whole frame, its centre at 1:1, and what it is in words.
class ReadingCard {
 public:
  ReadingCard(const InputFile& file, const Reading& reading, bool enhanced);

  [[nodiscard]] const Reading& reading() const { return reading_; }
  /// As a button at the cursor. `number` is its key. Says whether it was clicked.
  bool draw(std::size_t number, ImVec2 size, bool selected);

 private:
  void draw_pictures(ImVec2 corner, ImVec2 size);

  Reading reading_;
  ReadingPreview preview_;
  std::optional<gl::Texture> whole_;
  std::optional<gl::Texture> centre_;
};

}  // namespace stereoscope
