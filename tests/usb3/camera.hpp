// One mock USB3 Vision camera: its registers, clock and frames. README.md lists the knobs.
#pragma once

#include <libusb.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace mock {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;
using Bytes = std::vector<std::uint8_t>;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr std::uint8_t control_out = 0x01;
constexpr std::uint8_t control_in = 0x81;
constexpr std::uint8_t stream_in = 0x82;
constexpr int packet_bytes = 1024;
constexpr std::size_t frames_held = 4;  ///< For a host that does not read; later ones are lost.
enum PixelCode : u32 { mono8 = 0x01080001, bayer_gr8 = 0x01080008, bayer_rg8 = 0x01080009 };
enum Status : u16 {
  success = 0,
  not_implemented = 0x8001,
  invalid_parameter = 0x8002,
  invalid_address = 0x8003,
  access_denied = 0x8006
};

// clang-format off
enum Address : u32 {
  // The standard's own registers.
  vendor_name = 0x4, model_name = 0x44, serial_number = 0x144, response_ms = 0x1cc,
  manifest_pointer = 0x1d0, sbrm_pointer = 0x1d8, latched_time = 0x1f0, latch = 0x1f8,
  tick_length = 0x1fc,
  sbrm = 0x1000, most_command_bytes = sbrm + 0x14, most_answer_bytes = sbrm + 0x18,
  sirm_pointer = sbrm + 0x20,
  sirm = 0x2000, stream_enable = sirm + 4, payload_bytes = sirm + 8, leader_bytes = sirm + 0x10,
  trailer_bytes = sirm + 0x14,
  manifest = 0x3000,
  // The features of camera.xml. Those before `acquiring` are locked while it is set.
  width = 0x4000, height = 0x4004, offset_x = 0x4008, offset_y = 0x400c, pixel_format = 0x4010,
  binning_x = 0x4014, binning_y = 0x4018, reverse_x = 0x401c, chunk_mode = 0x4020,
  acquiring = 0x4100, rate_enable = 0x4108, rate_cap = 0x410c, exposure_us = 0x4110,
  trigger_mode = 0x411c, trigger_source = 0x4120, software_trigger = 0x4124,
  most_width = 0x4200, most_height = 0x4204, resulting_rate = 0x4208,
  xml = 0x10000,
};
// clang-format on

/// A knob is one number for both cameras, or two with a comma between them.
inline double knob(const char* name, int camera, double otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one
  if (text == nullptr) return otherwise;
  const char* comma = std::strchr(text, ',');
  return std::strtod(camera == 1 && comma != nullptr ? comma + 1 : text, nullptr);
}

inline u32 whole_knob(const char* name, int camera, u32 otherwise) {
  return static_cast<u32>(knob(name, camera, otherwise));
}

inline Duration from_seconds(double seconds) {
  return Duration(static_cast<Duration::rep>(seconds * 1e9));
}

/// Appends numbers as the wire has them, which is also how a little-endian host does.
template <typename... Numbers>
void append(Bytes& bytes, Numbers... numbers) {
  const auto one = [&](auto number) {
    bytes.resize(bytes.size() + sizeof number);
    std::memcpy(&bytes[bytes.size() - sizeof number], &number, sizeof number);
  };
  (one(numbers), ...);
}

template <typename Number>
Number load(const std::uint8_t* at) {
  Number number;
  std::memcpy(&number, at, sizeof number);
  return number;
}

inline std::string read_xml() {
  const char* path = std::getenv("U3V_XML");  // NOLINT(concurrency-mt-unsafe): nothing sets one
  const std::ifstream file(path != nullptr ? path : "");
  if (!file) {
    std::cerr << "U3V_XML must name a GenICam file\n";
    std::_Exit(2);
  }
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

struct Frame {
  Time due;
  std::deque<Bytes> parts;  ///< Leader, payload and trailer. The end of each ends a transfer.
  std::size_t sent = 0;     ///< Of the first part.
};

struct Camera {
  explicit Camera(int place) : index(place) {
    power_on();
    set(reverse_x, whole_knob("U3V_STARTS_MIRRORED", index, 0));
    derive();
  }

  template <typename Number = u32>
  [[nodiscard]] Number get(u32 address) const {
    return load<Number>(&memory[address]);
  }
  template <typename Number>
  void set(u32 address, Number number) {
    std::memcpy(&memory[address], &number, sizeof number);
  }
  [[nodiscard]] std::string serial() const { return "MOCK" + std::to_string(index); }
  [[nodiscard]] bool streaming() const {
    return plugged && get(acquiring) != 0 && (get(stream_enable) & 1) != 0;
  }
  [[nodiscard]] bool on_line() const { return get(trigger_mode) != 0 && get(trigger_source) != 0; }

  /// The two clocks have nothing in common.
  [[nodiscard]] u64 ticks(Time time) const {
    const double seconds = std::chrono::duration<double>(time - powered).count();
    const double speed = 1 + knob("U3V_DRIFT_PPM", index, 0) / 1e6;
    const u64 count =
        (from_seconds(seconds * speed) + 100s + index * 777s).count() / get<u64>(tick_length);
    return whole_knob("U3V_COUNTS_NS", index, 0) != 0 ? count * get<u64>(tick_length) : count;
  }

  double chance() { return std::uniform_real_distribution<>()(random); }
  bool happens(const char* share) { return chance() < knob(share, index, 0); }

  void power_on() {
    const std::string text = read_xml();
    memory.assign(xml, 0);
    memory.insert(memory.end(), text.begin(), text.end());
    powered = Clock::now();
    std::ranges::copy(std::string("Mock"), &memory[vendor_name]);
    std::ranges::copy(std::string("U3V"), &memory[model_name]);
    std::ranges::copy(serial(), &memory[serial_number]);
    set<u64>(manifest_pointer, manifest);
    set<u64>(sbrm_pointer, sbrm);
    set<u64>(sirm_pointer, sirm);
    set<u64>(tick_length, whole_knob("U3V_TICK_NS", index, 1));
    set<u64>(manifest, 1);
    set<u64>(manifest + 16, xml);
    set<u64>(manifest + 24, text.size());
    set<u32>(response_ms, 200);
    for (const u32 address : {most_command_bytes, most_answer_bytes, leader_bytes, trailer_bytes})
      set<u32>(address, packet_bytes);
    for (const u32 address : {binning_x, binning_y, rate_enable}) set<u32>(address, 1);
    set<u32>(width, whole_knob("U3V_WIDTH", index, 640));
    set<u32>(height, whole_knob("U3V_HEIGHT", index, 480));
    set<u32>(pixel_format, bayer_rg8);
    set<float>(rate_cap, 20);
    set<u32>(exposure_us, 2000);
    derive();
  }

  /// The registers that follow from others.
  void derive() {
    set<u32>(most_width, whole_knob("U3V_WIDTH", index, 640) / get(binning_x));
    set<u32>(most_height, whole_knob("U3V_HEIGHT", index, 480) / get(binning_y));
    set<u64>(payload_bytes, get(width) * get(height) + (get(chunk_mode) != 0 ? 24 : 0));
    const float fastest =
        std::min(100.0F, 1e6F / static_cast<float>(std::max(get(exposure_us), 1U)));
    set(resulting_rate, get(rate_enable) != 0 ? std::min(get<float>(rate_cap), fastest) : fastest);
    // The mosaic's name follows a mirror.
    if (get(pixel_format) != mono8)
      set<u32>(pixel_format, get(reverse_x) != 0 ? bayer_gr8 : bayer_rg8);
  }

  /// Sixteen bars: the camera's index, then the trigger's number. The lowest quarter is red.
  [[nodiscard]] Bytes picture(u64 trigger) const {
    const auto code = static_cast<u32>(index << 15 | (trigger & 0x7fff));
    const u32 across = get(width);
    const u32 down = get(height);
    std::array<Bytes, 3> rows{Bytes(across), Bytes(across), Bytes(across)};
    for (u32 x = 0; x < across; ++x) {
      rows[0][x] = (code >> (15 - x * 16 / across) & 1) != 0 ? 255 : 0;
      rows[1][x] = x % 2 == (get(pixel_format) == bayer_gr8 ? 1 : 0) ? 255 : 0;
    }
    Bytes pixels;
    for (u32 y = 0; y < down; ++y) {
      const Bytes& row = rows[y < down * 3 / 4 ? 0 : 1 + y % 2];
      pixels.insert(pixels.end(), row.begin(), row.end());
    }
    return pixels;
  }

  void expose(Time time, u64 trigger) {
    if (happens("U3V_IGNORE")) return;
    const u64 id = next_id++;
    if (id > 0 && id == whole_knob("U3V_SET_CLOCK_AT", index, 0))
      powered -= from_seconds(knob("U3V_SET_CLOCK_MS", index, 0) / 1000);
    if (happens("U3V_LOSE")) return;
    const auto is_due = [&](const Frame& frame) { return frame.due <= time; };
    if (static_cast<std::size_t>(std::ranges::count_if(frames, is_due)) >= frames_held) return;
    Bytes leader;
    Bytes payload = picture(trigger);
    Bytes trailer;
    const bool chunks = get(chunk_mode) != 0;
    const bool as_image = !chunks || knob("U3V_ONLY_CHUNKS", index, 0) == 0;
    // Each chunk is followed by its id and its length: the image, then the trigger's number.
    if (chunks) append(payload, u32{1}, static_cast<u32>(payload.size()), trigger, u32{2}, u32{8});
    append(leader, u32{0x4c563355}, u16{0}, static_cast<u16>(as_image ? 52 : 32), id, u16{0},
           static_cast<u16>((chunks ? 0x4000 : 0) | (as_image ? 1 : 0)), ticks(time));
    if (as_image) {
      append(leader, get(pixel_format), get(width), get(height), get(offset_x), get(offset_y),
             u32{0});
    }
    append(trailer, u32{0x54563355}, u16{0},
           static_cast<u16>(28 + (as_image ? 4 : 0) + (chunks ? 4 : 0)), id, u32{0},
           u64{payload.size()});
    if (as_image) append(trailer, get(height));
    if (chunks) append(trailer, u32{1});
    const double delay_ms =
        knob("U3V_DELAY_MS", index, 2) + chance() * knob("U3V_JITTER_MS", index, 0);
    frames.push_back({time + from_seconds(delay_ms / 1000),
                      {std::move(leader), std::move(payload), std::move(trailer)}});
  }

  [[nodiscard]] bool has_data() const {
    return !frames.empty() && frames.front().due <= Clock::now();
  }

  /// Fills one transfer. False if a packet did not fit into it.
  bool send(std::uint8_t* into, int room, int& length) {
    Frame& frame = frames.front();
    const Bytes& part = frame.parts.front();
    length = std::min(room, static_cast<int>(part.size() - frame.sent));
    std::memcpy(into, &part[frame.sent], length);
    frame.sent += length;
    const bool ended = frame.sent == part.size();
    if (!ended && room % packet_bytes == 0) return true;
    frame.sent = 0;
    frame.parts.pop_front();
    if (frame.parts.empty()) {
      frames.pop_front();
      ++frames_sent;
    }
    return ended;
  }

  int index;
  std::mt19937 random{static_cast<u32>(index)};
  Bytes memory;
  Time powered;
  std::deque<Frame> frames;
  std::deque<libusb_transfer*> submitted;
  std::array<libusb_device_handle*, 2> claims{};
  Bytes answer;
  u64 next_id = 0;
  u64 frames_sent = 0;  ///< Since it was plugged in.
  Time last_exposure;
  bool plugged = true;
  int unplugs = 0;
  Time back;  ///< When it is plugged in again.
};

}  // namespace mock
