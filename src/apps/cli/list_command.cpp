#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/output.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "os/thread.hpp"
#include "source/live/ros_topics.hpp"

namespace stereoscope {

void run_list(const Options& options) {
  Json cameras = Json::array();
  std::string text;
  auto topics = start_task(find_ros_topics);
  for (const auto& found : {find_v4l2_cameras(), find_aravis_cameras(), topics.get()}) {
    for (const FoundCamera& camera : found) {
      cameras.push_back({{"source", camera.source},
                         {"name", camera.name},
                         {"pixel_formats", camera.pixel_formats},
                         {"problem", camera.problem}});
      text += fmt::format("{}\n  {}\n", camera.source, camera.name);
      const std::string detail =
          camera.problem.empty() ? join(camera.pixel_formats, ", ") : camera.problem;
      if (!detail.empty()) text += fmt::format("  {}\n", detail);
    }
  }
  if (cameras.empty()) log::warn("no camera was found. docs/cameras.md says how to set one up.");
  print(options.json ? to_text({{"cameras", cameras}}) : text);
}

}  // namespace stereoscope
