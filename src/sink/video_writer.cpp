#include "sink/video_writer.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "sink/raw_video_stream.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

void close_descriptor(int descriptor) noexcept { close(descriptor); }
using Descriptor = UniqueHandle<int, close_descriptor>;

[[noreturn]] void fail_to_start(int error) {
  throw Error("cannot start ffmpeg, which encodes video: {}. {}",
              std::generic_category().message(error),
              "Install it (apt install ffmpeg) and check PATH, or export to a folder of PNGs.");
}

std::vector<std::string> command_for(const NewFile& file, const VideoOptions& options) {
  const std::string filters =
      fmt::format("{}scale=out_color_matrix=bt709:flags=accurate_rnd,format={}",
                  options.full_colour ? "" : "pad=ceil(iw/2)*2:ceil(ih/2)*2,",
                  options.full_colour ? "yuv444p" : "yuv420p");
  const bool matroska = has_extension(file.path(), ".mkv");
  const std::string_view container = has_extension(file.path(), ".mov") ? "mov" : "mp4";
  const std::string words = fmt::format(
      "ffmpeg -nostdin -loglevel error -f matroska -i pipe:0 -vsync passthrough -enc_time_base "
      "1:90000 -vf {} -colorspace bt709 -color_primaries bt709 -color_trc bt709 -crf 18 {} {} "
      "-f {} -y",
      filters,
      // Frames that are coded out of order get wrong times around a long gap.
      options.uneven_times ? "-bf 0" : "",
      // In a pipe, the index cannot be written afterwards.
      file.in_place() && !matroska ? "-movflags frag_keyframe+empty_moov+delay_moov" : "",
      matroska ? "matroska" : container);
  std::vector<std::string> command;
  for (const std::string_view word : split(words, " ")) command.emplace_back(word);
  // The prefix keeps any name from being taken for an option or a protocol.
  command.push_back(file.in_place() ? "pipe:1" : "file:" + file.current_path().string());
  return command;
}

}  // namespace

/// The ffmpeg process, which is killed unless it has ended.
class VideoWriter::Encoder : Immovable {
 public:
  Encoder(std::vector<std::string> command, int output)
      : messages_(memfd_create("ffmpeg", MFD_CLOEXEC)) {
    // Unlike a pipe, a socket can fail a write without SIGPIPE.
    std::array<int, 2> ends{};
    if (messages_.get() < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      fail_to_start(errno);
    input_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, theirs.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, messages_.get(), STDERR_FILENO);
    // In a group of its own, so that Ctrl-C stops us, and we let it finish.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawnp(&id_, words[0], &files, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) fail_to_start(error);
  }

  ~Encoder() override {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    wait();
  }

  /// False if it has stopped reading.
  [[nodiscard]] bool send_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = ::send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return false;
      if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
    return true;
  }

  /// Ends its input, and gives whether it succeeded.
  bool wait() {
    input_ = {};
    int status = -1;
    while (id_ != 0 && waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status == 0;
  }

  [[nodiscard]] std::string messages() const {
    std::string text(600, '\0');
    text.resize(std::max<ssize_t>(pread(messages_.get(), text.data(), text.size(), 0), 0));
    return std::string(trim(text));
  }

  [[noreturn]] void fail(const fs::path& path) const {
    const std::string said = messages();
    throw Error("ffmpeg could not write {}: {}. Check the free space, and that it has libx264.",
                path.string(), said.empty() ? "it ended early" : said);
  }

 private:
  Descriptor messages_;
  Descriptor input_;
  pid_t id_ = 0;
};

bool is_video_name(const fs::path& path) { return has_extension(path, video_extensions); }

VideoWriter::VideoWriter(const fs::path& path, const VideoOptions& options)
    : size_(options.size),
      file_(path, options.if_exists),
      encoder_(std::make_unique<Encoder>(command_for(file_, options), file_.descriptor())) {
  send(video_stream_header(size_, period_of(options.fps)));
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::add(const Image& image, Duration time) {
  if (image.format.size != size_ || image.format.depth != 8) {
    throw Error("a video of {} at 8 bits cannot take an image of {} at {}. Export PNGs instead.",
                to_string(size_), to_string(image.format.size), image.format.depth);
  }
  file_.check_not_deleted();
  ++images_;
  send(video_frame_header(time, image.bytes.size()));
  send({reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size()});
}

void VideoWriter::send(std::string_view bytes) {
  if (encoder_->send_all(bytes)) return;
  encoder_->wait();
  encoder_->fail(file_.path());
}

void VideoWriter::finish() {
  if (images_ == 0) throw Error("no pair came, so {} was not written.", file_.path().string());
  // Some releases report a full disk, and then end with success.
  if (!encoder_->wait() || contains(encoder_->messages(), "Error")) encoder_->fail(file_.path());
  file_.check_not_deleted();
  if (!file_.in_place() && fs::is_empty(file_.current_path())) encoder_->fail(file_.path());
  file_.publish();
}

}  // namespace stereoscope
