#include "compute/opencv/opencv_engine.hpp"

#include <opencv2/core/cuda_stream_accessor.hpp>
#include <opencv2/cudaimgproc.hpp>
#include <opencv2/cudawarping.hpp>

#include "base/cv_size.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "compute/cuda/device_frame.hpp"
#include "compute/cuda/stream.hpp"
#include "compute/maths/remap_plan.hpp"
#include "compute/opencv/cuda_runtime.hpp"
#include "compute/opencv/opencv_bayer.hpp"
#include "compute/opencv/opencv_input.hpp"

namespace stereoscope {
namespace {

using cv::cuda::GpuMat;

// OpenCV gets the outer two pixels wrong, so it is given a mirrored margin to get wrong instead.
// Four keeps the rows aligned for its word loads.
constexpr int margin = 4;
constexpr bool has_deep_malvar = CV_VERSION_MAJOR > 4 || CV_VERSION_MINOR >= 12;

bool lacks_deep_demosaic(const EngineSetup& setup) {
  return !has_deep_malvar && setup.demosaic == Demosaic::malvar && is_mosaic(setup.format.pattern);
}

/// The bits a channel has until it is demosaiced.
int working_depth(const EngineSetup& setup) {
  if (setup.graded || setup.depth == 16) return 16;
  // Where samples go to 8 bits unchanged, they may as well go there first.
  return setup.format.bits == 8 || lacks_deep_demosaic(setup) ? 8 : 16;
}

int mat_type(int depth, int channels) { return CV_MAKETYPE(depth == 8 ? CV_8U : CV_16U, channels); }

/// Our callers keep the old engine on an `Error`, and know nothing of OpenCV's exceptions.
template <typename Work>
auto with_own_errors(std::string_view doing, const Work& work) {
  try {
    return work();
  } catch (const cv::Exception& failure) {
    cuda::clear_error();
    throw Error(
        {ErrorKind::device, "engine"},
        "OpenCV could not {} on this GPU: {}. Rebuild it for this GPU, or use --engine cuda.",
        doing, failure.err);
  }
}

class OpenCvEngine final : public Engine {
 public:
  OpenCvEngine(const EngineSetup& setup, cuda::Stream& stream)
      : format_(setup.format),
        depth_(working_depth(setup)),
        own_malvar_(depth_ == 16 && lacks_deep_demosaic(setup)),
        raw_stream_(stream.get()),
        stream_(cv::cuda::StreamAccessor::wrapStream(raw_stream_)),
        inside_({margin, margin}, to_cv(format_.size)) {
    const bool usable_as_it_is = depth_ == 8 && format_.bits == 8 && format_.white() == 255 &&
                                 format_.pattern != Pattern::rgb;
    if (!usable_as_it_is) packed_.emplace(format_);

    const cv::Size padded(divide_up(inside_.width, 4) * 4 + 2 * margin,
                          inside_.height + 2 * margin);
    input_.create(padded, mat_type(depth_, format_.pattern == Pattern::rgb ? 4 : 1));
    input_.setTo(cv::Scalar::all(0), stream_);
    colour_ = format_.pattern == Pattern::rgb ? input_ : GpuMat(padded, mat_type(depth_, 4));
    if (own_malvar_) {
      log::info("OpenCV {} has no 16-bit Malvar demosaic (4.12 does), so ours stands in",
                CV_VERSION);
    } else if (is_mosaic(format_.pattern)) {
      code_ = find_demosaicing_code(format_.pattern, setup.demosaic, stream_);
    }

    const RemapTable& table = setup.plan->table;
    map_x_.upload(cv::Mat(table.x).reshape(1, table.size.height), stream_);
    map_y_.upload(cv::Mat(table.y).reshape(1, table.size.height), stream_);
    if (setup.graded || depth_ != setup.depth) toned_.create(padded, mat_type(setup.depth, 4));
    stream_.waitForCompletion();
  }

  void set_grade(const Grade& grade) override { grade_ = grade; }

  void upload(const Frame& frame) override {
    if (packed_) {
      packed_->upload(frame.view(), raw_stream_);
    } else {
      cuda::upload_rows(frame.view(), plane_of(input_).data, input_.step, raw_stream_);
    }
  }

  void render(const Surface& surface) override {
    with_own_errors("process a frame", [&] { process(surface); });
  }

  [[nodiscard]] std::optional<RawView> device_frame() const override {
    if (packed_) return packed_->view();
    RawView view{plane_of(input_).data, format_};
    view.format.padded_stride = input_.step;
    return view;
  }

 private:
  [[nodiscard]] DevicePlane plane_of(const GpuMat& padded) const {
    return {padded(inside_).data, padded.step, format_.size, padded.depth() == CV_8U ? 8 : 16};
  }

  void process(const Surface& surface) {
    demosaic();
    if (!toned_.empty()) {
      cuda::check(launch_tone(Tone(grade_), plane_of(colour_), plane_of(toned_), raw_stream_),
                  "grade a frame");
    }
    GpuMat output(to_cv(surface.format.size), mat_type(surface.format.depth, 4), surface.rows);
    const cv::Scalar opaque_black(0, 0, 0, (1 << surface.format.depth) - 1);
    cv::cuda::remap((toned_.empty() ? colour_ : toned_)(inside_), output, map_x_, map_y_,
                    cv::INTER_LINEAR, cv::BORDER_CONSTANT, opaque_black, stream_);
  }

  void demosaic() {
    if (packed_) {
      const SampleReader source(packed_->view(), grade_);
      if (own_malvar_)
        return cuda::check(launch_deep_malvar(source, plane_of(colour_), raw_stream_),
                           "demosaic a frame");
      cuda::check(launch_unpack(source, plane_of(input_), raw_stream_), "unpack a frame");
    }
    if (is_mosaic(format_.pattern)) {
      cuda::check(launch_mirror_margin(plane_of(input_), margin, raw_stream_), "pad a frame");
      cv::cuda::demosaicing(input_, colour_, code_, 4, stream_);
    } else if (format_.pattern == Pattern::mono) {
      cv::cuda::cvtColor(input_, colour_, cv::COLOR_GRAY2RGBA, 4, stream_);
    }
  }

  RawFormat format_;
  Grade grade_;
  int depth_;
  bool own_malvar_;
  cudaStream_t raw_stream_;
  cv::cuda::Stream stream_;
  cv::Rect inside_;
  int code_ = 0;
  std::optional<cuda::DeviceFrame> packed_;
  GpuMat input_;
  GpuMat colour_;
  GpuMat map_x_;
  GpuMat map_y_;
  GpuMat toned_;
};

}  // namespace

std::unique_ptr<Engine> make_opencv_engine(const EngineSetup& setup, WorkQueue& queue) {
  auto& stream = dynamic_cast<cuda::Stream&>(queue);
  return with_own_errors("start", [&] { return std::make_unique<OpenCvEngine>(setup, stream); });
}

}  // namespace stereoscope
