// A user's GStreamer pipeline, behind a source of ours.
#include <algorithm>

#include "base/error.hpp"
#include "base/passwords.hpp"
#include "base/text.hpp"
#include "io/video/fed_pipeline.hpp"
#include "io/video/libraries.hpp"
#include "io/video/video_stream.hpp"

namespace stereoscope {
namespace video {
namespace {

namespace fs = std::filesystem;

/// Pipelines that were written for OpenCV have a source already.
std::string_view without_appsrc(std::string_view pipeline) {
  const std::size_t link = pipeline.find('!');
  if (link == std::string_view::npos) return pipeline;
  const std::vector<std::string_view> first = split(pipeline.substr(0, link), " \t\n");
  return first.empty() || first.front() == "appsrc" ? pipeline.substr(link + 1) : pipeline;
}

/// The existing files that a name with a number's place, as "frame%05d.png", stands for.
std::vector<fs::path> numbered_files(const fs::path& pattern) {
  const std::string name = pattern.filename().string();
  const std::size_t place = name.find('%');
  const std::size_t letter = name.find_first_not_of("0123456789", place + 1);
  if (place == std::string::npos || letter == std::string::npos) return {};
  const std::string before = name.substr(0, place);
  const std::string after = name.substr(letter + 1);
  std::vector<fs::path> files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(fs::absolute(pattern).parent_path(), absent)) {
    std::string rest = entry.path().filename().string();
    if (rest.size() <= before.size() + after.size() || !rest.starts_with(before) ||
        !rest.ends_with(after))
      continue;
    rest = rest.substr(before.size(), rest.size() - before.size() - after.size());
    if (std::ranges::all_of(trim(rest), is_digit))
      files.push_back(pattern.parent_path() / entry.path().filename());
  }
  return files;
}

void add_files_of(const GValue* item, gpointer files) {
  const Gstreamer& gst = gstreamer();
  auto* element = static_cast<GstElement*>(gst.g_value_get_object(item));
  const GstElementFactory* factory = gst.gst_element_get_factory(element);
  const GParamSpec* property = find_property(element, "location");
  if (factory == nullptr || !contains(GST_OBJECT_NAME(factory), "sink") || property == nullptr ||
      property->value_type != G_TYPE_STRING)
    return;
  gchar* text = nullptr;
  gst.g_object_get(element, "location", &text, nullptr);
  const GstOwned<gchar> location(text);
  if (!location || contains(text, "://")) return;
  auto& found = *static_cast<std::vector<fs::path>*>(files);
  found.emplace_back(text);
  std::ranges::copy(numbered_files(text), std::back_inserter(found));
}

std::vector<fs::path> files_written_by(GstBin* bin) {
  std::vector<fs::path> files;
  const GstOwned<GstIterator> elements(gstreamer().gst_bin_iterate_recurse(bin));
  gstreamer().gst_iterator_foreach(elements.get(), add_files_of, &files);
  return files;
}

/// Removes files that nothing was written to, so that they do not bar the next try.
class EmptyFileRemover : Immovable {
 public:
  ~EmptyFileRemover() override {
    for (const fs::path& file : files_) {
      if (std::error_code ignored; fs::file_size(file, ignored) == 0) fs::remove(file, ignored);
    }
  }

  void watch_if_new(const fs::path& file) {
    if (std::error_code absent; !fs::exists(fs::symlink_status(file, absent)))
      files_.push_back(file);
  }

 private:
  std::vector<fs::path> files_;
};

class GstreamerOutput final : public VideoOutput {
 public:
  // The caps name no stereo layout, as glimagesink would then show an anaglyph.
  GstreamerOutput(std::string_view target, const VideoFormat& format, bool live,
                  const CheckFiles& check)
      : name_("--to " + hide_passwords(target)),
        pipeline_({name_,
                   "It must take raw video and end in a sink. Try it in gst-launch-1.0, after "
                   "`videotestsrc !`.",
                   format.size, format.fps, "format=RGBA",
                   fmt::format("videoconvert ! {}",
                               without_appsrc(target.substr(gstreamer_scheme.size()))),
                   live}) {
    if (GstRef<GstPad>(gstreamer().gst_bin_find_unlinked_pad(pipeline_.bin(), GST_PAD_SRC)) &&
        !GST_OBJECT_FLAG_IS_SET(pipeline_.bin(), GST_ELEMENT_FLAG_SINK))
      pipeline_.fail("it has no sink");
    const std::vector<fs::path> files = files_written_by(pipeline_.bin());
    check(files);
    for (const fs::path& file : files) remover_.watch_if_new(file);
    pipeline_.prepare();
  }

  bool write(Image picture, Duration time, const std::stop_token& stop) override {
    return pipeline_.push(std::move(picture.bytes), time, stop);
  }

  void finish(const std::stop_token& stop) override {
    if (pipeline_.finish(stop)) return;
    throw Error(
        "{} did not end in time, so a file of its may be incomplete. Check what holds it up.",
        name_);
  }

 private:
  std::string name_;
  EmptyFileRemover remover_;
  FedPipeline pipeline_;
};

}  // namespace
}  // namespace video

std::unique_ptr<VideoOutput> open_gstreamer_output(const std::string& target,
                                                   const VideoFormat& format, bool live,
                                                   const CheckFiles& check) {
  require_part(OptionalPart::gstreamer, target);
  return std::make_unique<video::GstreamerOutput>(target, format, live, check);
}

}  // namespace stereoscope
