#pragma once

#include <array>
#include <optional>

#include "apps/start/camera_search.hpp"
#include "apps/start/recent_sources.hpp"
#include "apps/start/screen.hpp"

namespace stereoscope {

/// Offers the demo, the recent sources and the cameras. It keeps its state from showing to showing.
class StartPage final : public Page {
 public:
  /// It starts to search for cameras. A choice is added to `base`.
  explicit StartPage(Options base);

  /// Nothing if the user leaves. `trouble` is why the last choice did not open.
  std::optional<Options> choose(Screen& screen, const std::string& trouble,
                                const std::stop_token& stop);
  void wait_for_search() const { search_.wait(); }

 private:
  void draw() override;
  void press(const KeyPress& press, bool typing) override;
  void drop(const std::vector<std::string>& paths) override;
  bool has_news() override { return search_.update(); }
  [[nodiscard]] bool done() const override { return chosen_.has_value(); }

  void draw_stored();
  void draw_cameras();
  void draw_camera(std::size_t index);
  /// Says whether it was clicked.
  bool draw_entry(int entry, const std::string& name, const std::string& details, float width,
                  bool is_problem = false);

  // The entries are the demo, the recent sources and the cameras, in that order.
  [[nodiscard]] int first_camera() const { return 1 + static_cast<int>(recent_.size()); }
  [[nodiscard]] const FoundCamera* highlighted_camera() const;
  void open_entry();
  void open_cameras();
  void open(const RecentSource& source);
  void assign(std::size_t eye, const std::string& camera);
  void search_again();

  Options base_;
  std::vector<RecentSource> recent_;
  CameraSearch search_;
  std::array<std::string, 2> eyes_;                 ///< The cameras chosen; empty for none.
  bool side_by_side_ = false;                       ///< Of a single camera.
  std::vector<std::filesystem::path> calibration_;  ///< Dropped, for the next source.
  std::array<char, 1024> typed_{};
  int highlighted_ = 0;
  bool scroll_to_highlight_ = false;
  std::string trouble_;
  std::optional<Options> chosen_;
};

}  // namespace stereoscope
