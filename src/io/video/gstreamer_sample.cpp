#include "io/video/gstreamer_sample.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope::video {
namespace {

void copy_rows(const std::uint8_t* first, std::size_t stride, StreamFrame& frame) {
  const std::size_t row_bytes = frame.format.row_bytes();
  frame.pixels.resize(frame.format.frame_bytes());
  for (int y = 0; y < frame.format.size.height; ++y)
    std::copy_n(first + stride * y, row_bytes, &frame.pixels[row_bytes * y]);
}

StatedLayout layout_in_caps(const GstVideoInfo& info) {
  const bool right_first =
      (GST_VIDEO_INFO_MULTIVIEW_FLAGS(&info) & GST_VIDEO_MULTIVIEW_FLAGS_RIGHT_VIEW_FIRST) != 0;
  switch (GST_VIDEO_INFO_MULTIVIEW_MODE(&info)) {
    case GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE: return {Split::side_by_side, right_first};
    case GST_VIDEO_MULTIVIEW_MODE_TOP_BOTTOM: return {Split::top_bottom, right_first};
    case GST_VIDEO_MULTIVIEW_MODE_COLUMN_INTERLEAVED: return {Split::columns, right_first};
    default: return {};
  }
}

class MappedBuffer : Immovable {
 public:
  explicit MappedBuffer(GstBuffer* buffer) : buffer_(buffer) {
    if (gstreamer().gst_buffer_map(buffer, &map_, GST_MAP_READ) == FALSE) buffer_ = nullptr;
  }
  ~MappedBuffer() override {
    if (buffer_ != nullptr) gstreamer().gst_buffer_unmap(buffer_, &map_);
  }

  /// Empty if it could not be mapped.
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return {map_.data, map_.size}; }

 private:
  GstBuffer* buffer_;
  GstMapInfo map_{};
};

}  // namespace

void SampleConverter::read(GstSample* sample, StreamFrame& frame) {
  const Gstreamer& gst = gstreamer();
  const GstCaps* caps = gst.gst_sample_get_caps(sample);
  GstBuffer* buffer = gst.gst_sample_get_buffer(sample);
  if (caps == nullptr)
    throw Error("{} does not say what its frames are. Add rawvideoparse, or caps.", name_);
  const GstStructure* fields = gst.gst_caps_get_structure(caps, 0);
  if (GST_BUFFER_PTS_IS_VALID(buffer)) frame.time = std::chrono::nanoseconds(buffer->pts);
  int frames = 0;
  int seconds = 0;
  gst.gst_structure_get_fraction(fields, "framerate", &frames, &seconds);
  if (frames > 0 && seconds > 0) frame.fps = static_cast<double>(frames) / seconds;
  frame.damaged = GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_CORRUPTED);
  if (frame.damaged) return;
  if (gst.gst_structure_get_name(fields) == std::string_view("video/x-bayer"))
    return read_mosaic(fields, buffer, frame);
  read_picture(caps, buffer, frame);
}

void SampleConverter::read_mosaic(const GstStructure* caps, GstBuffer* buffer,
                                  StreamFrame& frame) const {
  // As "rggb" or "bggr12le".
  const char* given = gstreamer().gst_structure_get_string(caps, "format");
  const std::string_view name = given != nullptr ? given : "";
  const std::optional<Pattern> pattern = from_name<Pattern>(name.substr(0, 4));
  const std::optional<int> bits = name.size() > 4 ? parse_number<int>(name.substr(4, 2)) : 8;
  if (!pattern || !bits)
    throw Error("{} gives the Bayer format '{}'. Ask for one such as rggb.", name_, name);
  frame.coding = "video/x-bayer";
  RawFormat& format = frame.format;
  format = {{}, *pattern, *bits, name.ends_with("be") ? Packing::big_endian : Packing::none};
  gstreamer().gst_structure_get_int(caps, "width", &format.size.width);
  gstreamer().gst_structure_get_int(caps, "height", &format.size.height);
  check_format(format, name_);

  const MappedBuffer mapped(buffer);
  const std::size_t bytes = mapped.bytes().size();
  const auto rows = static_cast<std::size_t>(format.size.height);
  const GstVideoMeta* meta = gstreamer().gst_buffer_get_video_meta(buffer);
  // Rows should fill whole words, but cameras pad them as they like.
  std::size_t stride = bytes % rows == 0 ? bytes / rows : round_up(format.row_bytes(), 4);
  if (meta != nullptr) stride = std::max(meta->stride[0], 0);
  const std::size_t offset = meta != nullptr ? meta->offset[0] : 0;
  frame.damaged =
      stride < format.row_bytes() || offset + stride * (rows - 1) + format.row_bytes() > bytes;
  if (!frame.damaged) copy_rows(&mapped.bytes()[offset], stride, frame);
}

void SampleConverter::read_picture(const GstCaps* caps, GstBuffer* buffer, StreamFrame& frame) {
  GstVideoInfo info{};
  GstVideoFrame picture{};
  frame.damaged = gstreamer().gst_video_info_from_caps(&info, caps) == FALSE ||
                  gstreamer().gst_video_frame_map(&picture, &info, buffer, GST_MAP_READ) == FALSE;
  if (frame.damaged) return;
  const GstOwned<GstVideoFrame> mapped(&picture);
  const GstVideoFormat kind = info.finfo->format;
  const bool grey = kind == GST_VIDEO_FORMAT_GRAY8 || kind == GST_VIDEO_FORMAT_GRAY16_LE ||
                    kind == GST_VIDEO_FORMAT_GRAY16_BE;
  frame.coding = info.finfo->name;
  frame.layout = layout_in_caps(info);
  frame.format = {{info.width, info.height},
                  grey ? Pattern::mono : Pattern::rgb,
                  info.finfo->depth[0] > 8 ? 16 : 8,
                  kind == GST_VIDEO_FORMAT_GRAY16_BE ? Packing::big_endian : Packing::none};
  check_format(frame.format, name_);
  if (!grey) return convert(picture, frame);
  copy_rows(static_cast<const std::uint8_t*>(picture.data[0]), picture.info.stride[0], frame);
}

void SampleConverter::convert(GstVideoFrame& from, StreamFrame& frame) {
  const Gstreamer& gst = gstreamer();
  const Size size = frame.format.size;
  // Its only deep RGB has alpha.
  const bool deep = frame.format.bits > 8;
  frame.pixels.resize(frame.format.frame_bytes());
  if (deep) with_alpha_.resize(8 * size.area());
  GstVideoFrame to{};
  gst.gst_video_info_set_format(&to.info, deep ? GST_VIDEO_FORMAT_ARGB64 : GST_VIDEO_FORMAT_RGB,
                                size.width, size.height);
  to.info.stride[0] = (deep ? 8 : 3) * size.width;
  to.data[0] = deep ? with_alpha_.data() : frame.pixels.data();
  // It refuses to change these.
  to.info.interlace_mode = from.info.interlace_mode;
  to.info.fps_n = from.info.fps_n;
  to.info.fps_d = from.info.fps_d;
  if (!converter_ || gst.gst_video_info_is_equal(&from.info, &converted_from_) == FALSE) {
    converter_.reset(gst.gst_video_converter_new(&from.info, &to.info, nullptr));
    converted_from_ = from.info;
  }
  if (!converter_)
    throw Error("{} gives {}, which cannot be converted. Ask for RGB.", name_, frame.coding);
  gst.gst_video_converter_frame(converter_.get(), &from, &to);
  if (!deep) return;
  cv::Mat rgb(size.height, size.width, CV_16UC3, frame.pixels.data());
  cv::mixChannels(cv::Mat(rgb.size(), CV_16UC4, with_alpha_.data()), rgb,
                  std::vector{1, 0, 2, 1, 3, 2});
}

}  // namespace stereoscope::video
