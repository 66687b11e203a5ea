#include "apps/start/reading_card.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "apps/viewer/widgets.hpp"

namespace stereoscope {
namespace {

std::string card_title(const RawFormat& format) {
  return fmt::format(
      "{}   {} bits{}   {}", to_string(format.size), format.bits,
      format.packing == Packing::none ? "" : fmt::format(", {}", name_of(format.packing)),
      name_of(format.pattern));
}

std::string card_details(const Reading& reading) {
  std::string text = fmt::format("{} frame{}", reading.frames, reading.frames == 1 ? "" : "s");
  if (reading.format.padded_stride > 0)
    text += fmt::format(", stride {} bytes", reading.format.padded_stride);
  if (reading.offset > 0) text += fmt::format(", offset {} bytes", reading.offset);
  if (reading.leftover_bytes > 0)
    text += fmt::format(", {} bytes left over", reading.leftover_bytes);
  return text;
}

/// Draws a texture pixel for pixel. It is made anew, from what `make` gives, if its size differs.
void draw_picture(std::optional<gl::Texture>& texture, ImVec2 corner, Size size,
                  const std::function<cv::Mat(cv::Size)>& make) {
  if (!texture || texture->format().size != size) {
    texture.emplace(ImageFormat{size});
    texture->upload(make({size.width, size.height}).data);
  }
  const ImVec2 extent = ui::vec(size);
  ImGui::GetWindowDrawList()->AddImage(ui::id_of(texture->get()), corner,
                                       {corner.x + extent.x, corner.y + extent.y});
}

}  // namespace

ReadingCard::ReadingCard(const InputFile& file, const Reading& reading, bool enhanced)
    : reading_(reading), preview_(file, reading, enhanced) {}

bool ReadingCard::draw(std::size_t number, ImVec2 size, bool selected) {
  using ui::em;
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const ImVec2 to{from.x + size.x, from.y + size.y};
  const bool clicked = ImGui::InvisibleButton(fmt::format("reading {}", number).c_str(), size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(from, to, ui::with_alpha(ui::faint, ImGui::IsItemHovered() ? 32 : 14),
                     em(0.3F));
  if (selected) list.AddRect(from, to, ui::accent, em(0.3F), 0, em(0.125F));

  const float pad = std::floor(em(0.5F));
  list.PushClipRect(from, {to.x - pad, to.y}, true);
  list.AddText({from.x + pad, from.y + pad}, ui::accent, std::to_string(number).c_str());
  list.AddText({from.x + pad + em(1.25F), from.y + pad}, ui::bright,
               card_title(reading_.format).c_str());
  list.AddText({from.x + pad + em(1.25F), from.y + pad + em(1.125F)},
               reading_.leftover_bytes > 0 ? ui::caution : ui::dim, card_details(reading_).c_str());
  const float caption = pad + em(2.5F);
  draw_pictures({std::floor(from.x + pad), std::floor(from.y + caption)},
                {size.x - 2 * pad, size.y - caption - pad});
  list.PopClipRect();
  return clicked;
}

void ReadingCard::draw_pictures(ImVec2 corner, ImVec2 size) {
  if (std::min(size.x, size.y) < ui::em(2)) return;
  const ImVec2 frame = ui::vec(reading_.format.size);
  const float room = std::floor(0.68F * size.x);
  const float scale = std::min(room / frame.x, size.y / frame.y);
  const Size whole = clamped_size(std::max(1.0F, scale * frame.x), std::max(1.0F, scale * frame.y));
  draw_picture(whole_, corner, whole, [&](cv::Size wanted) {
    cv::Mat resized;
    cv::resize(preview_.whole, resized, wanted, 0, 0,
               wanted.width < preview_.whole.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
    return resized;
  });

  const cv::Mat4b& centre = preview_.centre;
  const float left = room + std::floor(ui::em(0.375F));
  const Size crop{std::min(centre.cols, static_cast<int>(size.x - left)),
                  std::min(centre.rows, static_cast<int>(size.y))};
  draw_picture(centre_, {corner.x + left, corner.y}, crop, [&](cv::Size wanted) {
    const cv::Point start((centre.cols - wanted.width) / 2, (centre.rows - wanted.height) / 2);
    return centre(cv::Rect(start, wanted)).clone();
  });
  ui::tag(*ImGui::GetWindowDrawList(), {corner.x + left + ui::em(0.25F), corner.y + ui::em(0.25F)},
          {}, "1:1");
}

}  // namespace stereoscope
