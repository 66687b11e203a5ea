// A C++17 program as a user of release b011324 wrote it. It must compile and run unchanged.
#include <cstdio>
#include <stdexcept>
#include <stereoscope/stereoscope.hpp>
#include <type_traits>

using namespace stereoscope;

// The program's own names, which a header that declared more would make ambiguous.
struct Size {
  int width;
  int height;
};
struct Error : std::logic_error {
  using std::logic_error::logic_error;
};
using Options = std::vector<std::string>;

// NOLINTBEGIN(cppcoreguidelines-macro-usage): only a macro can name a field or quote a condition
#define FIELD(Structure, name, Type, offset)                      \
  static_assert(std::is_same_v<decltype(Structure::name), Type>); \
  static_assert(offsetof(Structure, name) == (offset))
#define REQUIRE(condition) require(condition, #condition)
// NOLINTEND(cppcoreguidelines-macro-usage)

namespace {

// The layout on 64-bit systems.
constexpr std::size_t list_bytes = sizeof(Options);
constexpr std::size_t text_bytes = sizeof(std::string);
using GlLoader = Settings::GlFunction (*)(const char*);

static_assert(std::is_same_v<Pipeline, v1::Pipeline>);
static_assert(std::is_same_v<std::underlying_type_t<Output>, int>);
static_assert(Output::host == Output{0} && Output::device == Output{1} &&
              Output::textures == Output{2});
static_assert(std::is_same_v<Settings::GlFunction, void (*)()>);
FIELD(Settings, output, Output, 0);
FIELD(Settings, options, Options, 8);
FIELD(Settings, gl_loader, GlLoader, 8 + list_bytes);
FIELD(Settings, real_time, bool, 16 + list_bytes);
static_assert(sizeof(Settings) == 24 + list_bytes);
FIELD(FrameLayout, width, int, 0);
FIELD(FrameLayout, height, int, 4);
FIELD(FrameLayout, pixel_format, std::string, 8);
FIELD(FrameLayout, stride, std::size_t, 8 + text_bytes);
static_assert(sizeof(FrameLayout) == 16 + text_bytes);
FIELD(Picture, width, int, 0);
FIELD(Picture, height, int, 4);
FIELD(Picture, depth, int, 8);
FIELD(Picture, pixels, std::uint8_t*, 16);
FIELD(Picture, stride, std::size_t, 24);
FIELD(Picture, texture, unsigned, 32);
static_assert(sizeof(Picture) == 40);
FIELD(Pair, left, Picture, 0);
FIELD(Pair, right, Picture, 40);
FIELD(Pair, index, std::uint64_t, 80);
FIELD(Pair, stream, CUstream_st*, 88);
static_assert(sizeof(Pair) == 96 && std::is_trivially_copyable_v<Pair>);
static_assert(sizeof(Pipeline) == 8 && std::is_nothrow_move_constructible_v<Pipeline> &&
              std::is_nothrow_move_assignable_v<Pipeline>);

void require(bool holds, const char* condition) {
  if (!holds) throw Error(condition);
}

template <typename Work>
bool fails(const Work& work) {
  try {
    work();
  } catch (const std::runtime_error& failure) {
    return *failure.what() != '\0';
  }
  return false;
}

/// Binding every field also shows that none has been added in the padding.
bool is_flat(const Picture& picture, Size size, int grey) {
  const auto [width, height, depth, pixels, stride, texture] = picture;
  const std::uint8_t* last = pixels + (height - 1) * stride + (width - 1) * 4;
  return width == size.width && height == size.height && depth == 8 && texture == 0 &&
         pixels[0] == grey && last[2] == grey && last[3] == 255;
}

int push_own_frames() {
  Settings settings;
  auto& [output, options, gl_loader, real_time] = settings;
  REQUIRE(output == Output::host && gl_loader == nullptr && !real_time);
  options = {"--engine", "cpu", "--demosaic", "bilinear"};
  const FrameLayout layout{16, 8, "BayerRG8", 20};
  const std::vector<std::uint8_t> dark(layout.stride * layout.height, 40);
  const std::vector<std::uint8_t> bright(dark.size(), 200);

  Pipeline first = Pipeline::for_frames(layout, settings);
  REQUIRE(first.mode() == "cpu/none/bilinear" && !first.finished());
  REQUIRE(first.push(dark.data(), bright.data()).index == 0);
  Pipeline moved(std::move(first));
  first = Pipeline::for_frames({8, 8, "Mono8"});
  first = std::move(moved);
  const auto [left, right, index, stream] = first.push(bright.data(), dark.data());
  REQUIRE(is_flat(left, {16, 8}, 200) && is_flat(right, {16, 8}, 40) && stream == nullptr);
  REQUIRE(fails([&] { first.next(); }));

  for (const Output impossible : {Output::device, Output::textures})
    REQUIRE(fails([&] {
      Pipeline::for_frames(layout, {impossible, settings.options, nullptr, false});
    }));
  return static_cast<int>(index) + 1;
}

int read_recording(const std::string& path) {
  Pipeline once = Pipeline::open({path});
  int count = 0;
  while (const std::optional<Pair> pair = once.next(std::chrono::minutes(1))) {
    REQUIRE(pair->index == static_cast<std::uint64_t>(count) && pair->right.width == 32);
    ++count;
  }
  REQUIRE(once.finished() && !once.next());

  Pipeline looping = Pipeline::open({path}, {Output::host, {"--depth", "16"}, nullptr, true});
  for (int i = 0; i <= count; ++i) {
    const std::optional<Pair> pair = looping.next(std::chrono::milliseconds::max());
    REQUIRE(pair && pair->left.depth == 16 && pair->left.stride >= 32 * 8);
  }
  REQUIRE(!looping.finished());
  REQUIRE(fails([&] { Pipeline::open({path + ".absent"}); }));
  return count;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    REQUIRE(count == 2);
    const int pushed = push_own_frames();
    std::printf("pushed %d pairs, read %d\n", pushed, read_recording(arguments[1]));
    return 0;
  } catch (const std::exception& failure) {
    static_cast<void>(std::fputs(failure.what(), stderr));
    return 1;
  }
}
