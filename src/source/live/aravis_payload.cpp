#include "source/live/aravis.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace stereoscope::aravis {
namespace {

using Kind = Payload::Kind;

/// Each chunk is followed by its id and its length. Ids are the vendor's, so the image is known by
/// its size: exactly one chunk must have it.
Payload find_among_chunks(std::span<const std::uint8_t> bytes, const RawFormat& format, bool gige) {
  constexpr std::size_t word = 4;
  std::vector<std::size_t> images;
  std::size_t end = bytes.size();
  while (end >= 2 * word) {
    guint32 length = 0;
    std::memcpy(&length, &bytes[end - word], word);
    length = gige ? GUINT32_FROM_BE(length) : GUINT32_FROM_LE(length);
    if (length > end - 2 * word) break;
    end -= 2 * word + length;
    if (length >= format.frame_bytes() && length <= round_up(format.frame_bytes(), word))
      images.push_back(end);
  }
  if (end != 0 || images.size() != 1) return {Kind::no_image};
  return {Kind::image, images.front(), format};
}

}  // namespace

Payload find_image(ArvBuffer* buffer, const CameraState& state, ArvPixelFormat pixel_code,
                   bool gige) {
  const ArvBufferStatus status = arv_buffer_get_status(buffer);
  // Aravis gives the buffer back untouched for a payload that it does not know.
  if (status == ARV_BUFFER_STATUS_CLEARED) return {Kind::no_image};
  if (status != ARV_BUFFER_STATUS_SUCCESS) return {Kind::damaged};
  std::size_t received = 0;
  const auto* start = static_cast<const std::uint8_t*>(arv_buffer_get_data(buffer, &received));
  const std::span bytes(start, std::min(received, state.buffer_bytes));
  RawFormat format = state.format;
  const ArvBufferPayloadType type = arv_buffer_get_payload_type(buffer);
  // The second is Aravis's word for USB3 Vision's chunk payload.
  if (type == ARV_BUFFER_PAYLOAD_TYPE_CHUNK_DATA || type == ARV_BUFFER_PAYLOAD_TYPE_NO_DATA)
    return find_among_chunks(bytes, format, gige);
  const bool has_image = type == ARV_BUFFER_PAYLOAD_TYPE_IMAGE ||
                         type == ARV_BUFFER_PAYLOAD_TYPE_EXTENDED_CHUNK_DATA ||
                         type == ARV_BUFFER_PAYLOAD_TYPE_MULTIPART;
  if (!has_image || arv_buffer_get_n_parts(buffer) == 0) return {Kind::no_image};

  const Size size{arv_buffer_get_image_width(buffer), arv_buffer_get_image_height(buffer)};
  if (size != format.size || arv_buffer_get_image_pixel_format(buffer) != pixel_code) {
    // A frame that was cut off says how many rows it has.
    const bool cut_off = size.width == format.size.width && size.height < format.size.height;
    return {cut_off ? Kind::too_short : Kind::other_format};
  }
  int row_padding = 0;
  arv_buffer_get_image_padding(buffer, &row_padding, nullptr);
  if (row_padding > 0) format.padded_stride = format.row_bytes() + row_padding;
  const auto offset = static_cast<std::size_t>(
      static_cast<const std::uint8_t*>(arv_buffer_get_image_data(buffer, nullptr)) - start);
  // A truncated payload still closes as a success.
  if (offset + format.used_bytes() > bytes.size()) return {Kind::too_short};
  return {Kind::image, offset, format};
}

}  // namespace stereoscope::aravis
