// How fast a side-by-side H.264 file plays, beside FFmpeg's own decoding of it.
#include <system_error>

#include "apps/bench/measuring.hpp"
#include "apps/bench/suites.hpp"
#include "base/text.hpp"
#include "os/process.hpp"

namespace stereoscope::bench {
namespace {

/// Two seconds of a moving scene, repeated.
class Clip : Immovable {
 public:
  Clip(Size eye, std::uint64_t frames) {
    constexpr int loop_frames = 60;
    // A camera's bit rate, 25 Mbit/s at 1080p, and noise to spend it on.
    run_ffmpeg(fmt::format("-f lavfi -i testsrc2=s={0}x{1}:r=30,noise=alls=6:allf=t -frames:v {2} "
                           "-c:v libx264 -preset veryfast -b:v {3} -maxrate {3} -bufsize {4} "
                           "-x264-params frame-packing=3 -f matroska pipe:1",
                           2 * eye.width, eye.height, loop_frames, 12 * eye.area(), 3 * eye.area()),
               "", loop_);
    run_ffmpeg(fmt::format("-stream_loop -1 -i INPUT -c copy -frames:v {} -f matroska pipe:1",
                           round_up(frames, loop_frames)),
               loop_.current_path().string(), file_);
  }

  [[nodiscard]] std::string path() const { return file_.current_path().string(); }

  /// What FFmpeg takes to start, and to decode so many frames and throw them away.
  [[nodiscard]] Duration decoding_time(std::uint64_t frames) const {
    return time([&] {
      run_ffmpeg(fmt::format("-i INPUT -frames:v {} -f null pipe:1", frames), path(), loop_);
    });
  }

 private:
  static void run_ffmpeg(std::string_view words, const std::string& input, const NewFile& output) {
    std::vector<std::string> command{"ffmpeg", "-nostdin", "-loglevel", "error"};
    for (const std::string_view word : split(words, " "))
      command.push_back(word == "INPUT" ? "file:" + input : std::string(word));
    try {
      ChildProcess ffmpeg(command, output);
      if (!ffmpeg.wait()) throw Error("ffmpeg failed: {}. It needs libx264.", ffmpeg.messages());
    } catch (const std::system_error& failure) {
      throw Error("cannot start ffmpeg: {}. Install it.", failure.code().message());
    }
  }

  // They are never published, and so go when they are done with.
  NewFile loop_{std::filesystem::temp_directory_path() / "loop.mkv", IfExists::number};
  NewFile file_{std::filesystem::temp_directory_path() / "clip.mkv", IfExists::number};
};

/// From the first pair to the last, with none dropped.
Duration playing_time(StereoCapture& capture, std::uint64_t pairs) {
  Canvas canvas;
  TimePoint first;
  for (std::uint64_t index = 0; index < pairs; ++index) {
    const std::optional<StereoPair> pair = capture.next(std::stop_token());
    if (!pair || pair->index != index || capture.eyes() != max_eyes)
      throw Error("the video lost pair {}.", index);
    if (capture.core().setup().destination == Destination::textures) {
      const StereoPipeline& pipeline = capture.core().pipeline();
      canvas.draw({pipeline.texture(0), pipeline.texture(1)});
    }
    if (index == 0) first = Clock::now();
  }
  return Clock::now() - first;
}

}  // namespace

std::vector<Row> measure_video(const Options& options, Size eye) {
  const std::uint64_t pairs = std::max<std::uint64_t>(options.pairs > 0 ? options.pairs : 1200, 2);
  const Clip clip(eye, pairs);
  const Duration start_up = clip.decoding_time(1);
  const Duration ffmpeg_time =
      std::max<Duration>(clip.decoding_time(pairs) - start_up, Duration(1));
  std::vector<Row> rows;
  const auto add_row = [&](const std::string& name, Duration taken) {
    rows.push_back({name,
                    eye,
                    {{"fps", static_cast<double>(pairs - 1) * 1000 / to_milliseconds(taken)},
                     {"share_of_ffmpeg", to_milliseconds(ffmpeg_time) / to_milliseconds(taken)}}});
  };
  add_row("ffmpeg", ffmpeg_time);
  for (const Destination destination : {Destination::none, Destination::textures}) {
    StereoCapture capture(std::make_unique<CaptureCore>(
        stereoscope::Options{.sources = {clip.path()}, .mode = {options.engine}},
        CaptureSetup{destination}));
    capture.core().prepare(true);
    add_row(destination == Destination::none ? "decode to RGB" : capture.mode(),
            playing_time(capture, pairs));
  }
  return rows;
}

}  // namespace stereoscope::bench
