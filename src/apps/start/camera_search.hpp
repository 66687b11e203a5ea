#pragma once

#include <future>
#include <vector>

#include "source/live/camera.hpp"

namespace stereoscope {

/// Finds cameras as `list` does, on other threads. Its end waits for them.
class CameraSearch {
 public:
  /// Starts afresh, unless a search is running.
  void start();
  /// Takes what has been found. Says whether there is news.
  bool update();
  /// A search opens each camera, so let it end before you do.
  void wait() const;

  [[nodiscard]] bool running() const { return !pending_.empty(); }
  [[nodiscard]] const std::vector<FoundCamera>& cameras() const { return cameras_; }

 private:
  std::vector<std::future<std::vector<FoundCamera>>> pending_;
  std::vector<FoundCamera> cameras_;
};

}  // namespace stereoscope
