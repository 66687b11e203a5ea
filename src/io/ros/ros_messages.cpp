#include "io/ros/ros_messages.hpp"

#include <algorithm>

#include "base/size.hpp"
#include "io/damage.hpp"
#include "io/mcap/bytes.hpp"

namespace stereoscope::ros {
namespace {

constexpr std::int64_t nanoseconds_a_second = 1'000'000'000;
/// The encoding's kind and options. Numbers are aligned to their size, counting from its end.
constexpr std::size_t preamble_bytes = 4;

std::size_t padding(std::size_t position, std::size_t alignment) {
  return round_up(position - preamble_bytes, alignment) + preamble_bytes - position;
}

class CdrWriter {
 public:
  CdrWriter() { bytes_.raw({"\0\1\0\0", preamble_bytes}); }
  explicit CdrWriter(const Header& header) : CdrWriter() { put_header(header); }

  CdrWriter& put_header(const Header& header) {
    put(static_cast<std::int32_t>(header.time / nanoseconds_a_second));
    return put(static_cast<std::uint32_t>(header.time % nanoseconds_a_second)).text(header.frame);
  }
  /// All but the data itself.
  CdrWriter& put_image(const Image& image, std::size_t data_bytes) {
    put(image.height).put(image.width).text(image.encoding).put(image.big_endian);
    return put(image.step).count(data_bytes);
  }

  template <typename Number>
  CdrWriter& put(Number value) {
    bytes_.raw(std::string(padding(bytes_.size(), sizeof value), '\0')).put(value);
    return *this;
  }
  template <typename Numbers>
  CdrWriter& put_all(const Numbers& values) {
    for (const auto value : values) put(value);
    return *this;
  }
  CdrWriter& count(std::size_t value) { return put(static_cast<std::uint32_t>(value)); }
  CdrWriter& text(std::string_view value) {
    count(value.size() + 1).bytes_.raw(value).put('\0');
    return *this;
  }

  [[nodiscard]] std::string bytes() const { return std::string(bytes_.view()); }

 private:
  mcap::ByteWriter bytes_;
};

class FieldReader {
 public:
  FieldReader(std::string_view message, Serialization form)
      : length_(message.size()), bytes_(message), cdr_(form == Serialization::cdr) {
    if (!cdr_) return;
    const std::string_view preamble = bytes_.raw(preamble_bytes);
    if (preamble[0] != 0 || (preamble[1] != 0 && preamble[1] != 1))
      throw DamageError("a message is not in plain CDR");
    big_endian_ = preamble[1] == 0;
  }

  template <typename Number>
  Number get() {
    if (cdr_) bytes_.raw(padding(position(), sizeof(Number)));
    auto bytes = bytes_.get<std::array<char, sizeof(Number)>>();
    if (big_endian_) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
  }
  template <typename Numbers>
  FieldReader& get_all(Numbers& values) {
    for (auto& value : values) value = get<typename Numbers::value_type>();
    return *this;
  }
  [[nodiscard]] std::size_t position() const { return length_ - bytes_.rest().size(); }
  std::uint32_t u32() { return get<std::uint32_t>(); }
  std::string_view sequence() { return bytes_.raw(u32()); }
  std::string_view text() {
    const std::string_view value = sequence();
    return value.substr(0, value.find('\0'));
  }
  std::int64_t time() {
    if (!cdr_) u32();
    const std::int64_t seconds = cdr_ ? std::int64_t{get<std::int32_t>()} : u32();
    return seconds * nanoseconds_a_second + u32();
  }

 private:
  std::size_t length_;
  mcap::ByteReader bytes_;
  bool cdr_;
  bool big_endian_ = false;
};

FieldReader after_header(std::string_view message, Serialization form) {
  FieldReader in(message, form);
  in.time();
  in.text();
  return in;
}

/// The fields alone, which are all that a reader needs of a definition.
std::string schema_of(std::string_view type) {
  if (type == string_type) return "string data\n";
  const auto part = [](std::string_view name, std::string_view fields) {
    return fmt::format("{}\nMSG: {}\n{}", std::string(80, '='), name, fields);
  };
  const std::string start = "std_msgs/Header header\nuint32 height\nuint32 width\n";
  const std::string header =
      part("std_msgs/Header", "builtin_interfaces/Time stamp\nstring frame_id\n") +
      part("builtin_interfaces/Time", "int32 sec\nuint32 nanosec\n");
  if (type == image_type)
    return start + "string encoding\nuint8 is_bigendian\nuint32 step\nuint8[] data\n" + header;
  return start +
         "string distortion_model\nfloat64[] d\nfloat64[9] k\nfloat64[9] r\nfloat64[12] p\n"
         "uint32 binning_x\nuint32 binning_y\nsensor_msgs/RegionOfInterest roi\n" +
         header +
         part("sensor_msgs/RegionOfInterest",
              "uint32 x_offset\nuint32 y_offset\nuint32 height\nuint32 width\nbool do_rectify\n");
}

}  // namespace

std::optional<Serialization> serialization_of(const mcap::Topic& topic) {
  if (topic.encoding == "cdr") return Serialization::cdr;
  return topic.encoding == "ros1" ? std::optional(Serialization::ros1) : std::nullopt;
}

bool has_type(const mcap::Topic& topic, std::string_view type) {
  const std::string_view name = topic.schema_name;
  const std::size_t slash = type.find('/');
  return name == type || (name.starts_with(type.substr(0, slash)) &&
                          name.substr(slash) == type.substr(type.rfind('/')));
}

mcap::Topic make_topic(std::string name, std::string_view type) {
  // With no profile offered, a player publishes with its defaults.
  return {std::move(name), "cdr",           std::string(type),
          "ros2msg",       schema_of(type), {{"offered_qos_profiles", ""}}};
}

std::string serialize_head(const Header& header, const Image& image) {
  return CdrWriter(header).put_image(image, image.data.size()).bytes();
}

Envelope image_envelope(const Header& header, const Image& image) {
  return {CdrWriter(header).put_image(image, std::size_t{image.step} * image.height).bytes()};
}

Envelope disparity_envelope(const Header& header, const DisparityImage& disparity) {
  const Image& image = disparity.image;
  CdrWriter head(header);
  head.put_header(header).put_image(image, std::size_t{image.step} * image.height);
  // The data is floats, so what follows it is aligned as at a message's start.
  const Rectangle& window = disparity.valid_window;
  CdrWriter tail;
  tail.put(disparity.f).put(disparity.t);
  tail.put_all(std::array{window.x, window.y, window.size.height, window.size.width}).put(false);
  tail.put(disparity.min_disparity).put(disparity.max_disparity).put(disparity.delta_d);
  return {head.bytes(), tail.bytes().substr(preamble_bytes)};
}

Envelope cloud_envelope(const Header& header, Size size) {
  constexpr std::uint8_t float32 = 7;
  constexpr std::array<std::pair<std::string_view, std::size_t>, 4> fields{
      {{"x", 0}, {"y", 4}, {"z", 8}, {"rgb", offsetof(CloudPoint, bgr)}}};
  CdrWriter head(header);
  head.put(size.height).put(size.width).count(fields.size());
  for (const auto& [name, offset] : fields) head.text(name).count(offset).put(float32).count(1);
  head.put(false).count(sizeof(CloudPoint)).count(sizeof(CloudPoint) * size.width);
  const std::string is_not_dense(1, '\0');
  return {head.count(sizeof(CloudPoint) * size.area()).bytes(), is_not_dense};
}

std::string serialize(const Header& header, const CameraInfo& info) {
  CdrWriter out(header);
  out.put(info.height).put(info.width).text(info.distortion_model);
  out.count(info.d.size()).put_all(info.d).put_all(info.k).put_all(info.r).put_all(info.p);
  out.put_all(info.binning).put_all(info.region_corner).put_all(info.region_height_width);
  return out.put(false).bytes();
}

std::string serialize(std::string_view text) { return CdrWriter().text(text).bytes(); }

std::int64_t parse_time(std::string_view message, Serialization form) {
  return FieldReader(message, form).time();
}

Header parse_header(std::string_view message) {
  FieldReader in(message, Serialization::cdr);
  return {in.time(), in.text()};
}

std::size_t image_message_bytes(std::string_view start, bool compressed) {
  FieldReader in = after_header(start, Serialization::cdr);
  if (compressed) {
    in.text();
  } else {
    const Image head{in.u32(), in.u32(), in.text(), in.get<std::uint8_t>() != 0, in.u32()};
    check_size(head.size(), "an image");
  }
  const std::size_t data_bytes = in.u32();
  return in.position() + data_bytes;
}

Image parse_image(std::string_view message, Serialization form) {
  FieldReader in = after_header(message, form);
  return {in.u32(), in.u32(), in.text(), in.get<std::uint8_t>() != 0, in.u32(), in.sequence()};
}

CompressedImage parse_compressed_image(std::string_view message, Serialization form) {
  FieldReader in = after_header(message, form);
  return {in.text(), in.sequence()};
}

CameraInfo parse_camera_info(std::string_view message, Serialization form) {
  constexpr std::size_t most_coefficients = 64;
  FieldReader in = after_header(message, form);
  CameraInfo info{in.u32(), in.u32(), std::string(in.text())};
  const std::size_t coefficients = in.u32();
  if (coefficients > most_coefficients) throw DamageError("a CameraInfo has too many coefficients");
  info.d.resize(coefficients);
  in.get_all(info.d).get_all(info.k).get_all(info.r).get_all(info.p);
  in.get_all(info.binning).get_all(info.region_corner).get_all(info.region_height_width);
  return info;
}

std::array<double, 3> parse_translation(std::string_view message, Serialization form) {
  std::array<double, 3> translation{};
  FieldReader(message, form).get_all(translation);
  return translation;
}

std::string_view parse_string(std::string_view message) {
  return FieldReader(message, Serialization::cdr).text();
}

}  // namespace stereoscope::ros
