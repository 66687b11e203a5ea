#pragma once

#include "apps/viewer/window.hpp"
#include "compute/pipeline/stereo_pipeline.hpp"
#include "support/testing.hpp"

namespace stereoscope {

inline std::ostream& operator<<(std::ostream& out, EngineKind engine) {
  return out << name_of(engine);
}

namespace test {

inline std::string display_problem() {
  return setting("DISPLAY").empty() ? "there is no display" : "";
}

/// Runs a test once for each engine, and skips those that cannot run here.
class OnEngine : public testing::TestWithParam<EngineKind> {
 protected:
  void SetUp() override {
    if (display_problem().empty()) window_ = open_window();
    SKIP_FOR(Machine::probe(has_window()).problem_with(GetParam()));
  }

  [[nodiscard]] virtual std::unique_ptr<Window> open_window() const {
    return GetParam() == EngineKind::gl ? Window::hidden() : nullptr;
  }
  [[nodiscard]] bool has_window() const { return window_ != nullptr; }
  [[nodiscard]] Window& window() const { return *window_; }

 private:
  std::unique_ptr<Window> window_;
};

inline auto every_engine() { return testing::ValuesIn(all_values<EngineKind>()); }

}  // namespace test
}  // namespace stereoscope
