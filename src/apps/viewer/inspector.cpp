#include "apps/viewer/inspector.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compute/gl/handles.hpp"
#include "compute/maths/measures.hpp"
#include "image/unpack.hpp"

namespace stereoscope {

std::optional<Pixel> source_pixel(const StereoPipeline& pipeline, std::size_t eye,
                                  Point in_picture) {
  const RemapTable& table = pipeline.table(eye);
  if (!pipeline.current_pair() || !is_inside(in_picture, {0, 0, table.size})) return std::nullopt;
  const std::size_t index =
      table.index(static_cast<int>(in_picture.x), static_cast<int>(in_picture.y));
  const Point source{std::round(table.x[index]), std::round(table.y[index])};
  if (!is_inside(source, {0, 0, pipeline.format(eye).size})) return std::nullopt;
  return Pixel{static_cast<int>(source.x), static_cast<int>(source.y)};
}

std::optional<MosaicSites> mosaic_sites(const StereoPipeline& pipeline, std::size_t eye) {
  const Pattern pattern = pipeline.format(eye).pattern;
  if (!pipeline.mode().mosaic || !is_mosaic(pattern)) return std::nullopt;
  MosaicSites sites{};
  for (const int y : {0, 1}) {
    for (const int x : {0, 1}) {
      const Pixel source = source_pixel(pipeline, eye, {x + 0.5, y + 0.5}).value_or(Pixel{});
      sites.at(2 * y + x) = channel_of(pattern, source.x, source.y);
    }
  }
  return sites;
}

std::optional<Probe> probe(const StereoPipeline& pipeline, std::size_t eye, Point in_picture) {
  const std::optional<Pixel> source = source_pixel(pipeline, eye, in_picture);
  if (!source) return std::nullopt;
  const RawView frame = pipeline.current_pair()->eyes.at(eye).view();
  const Pattern pattern = frame.format.pattern;
  std::string raw =
      is_mosaic(pattern) ? std::string{"RGB"[channel_of(pattern, source->x, source->y)]} : "";
  for (int channel = 0; channel < frame.format.channels(); ++channel) {
    raw +=
        fmt::format("{}{}",
                    channel > 0   ? ", "
                    : raw.empty() ? ""
                                  : " ",
                    read_sample(frame, source->x * frame.format.channels() + channel, source->y));
  }
  return Probe{*source, raw,
               gl::read_pixel(pipeline.texture(eye), static_cast<int>(in_picture.x),
                              static_cast<int>(in_picture.y)),
               frame.format.white()};
}

double sharpness_in(const StereoPipeline& pipeline, const Pane& pane) {
  const Rectangle shown = pane.covered();
  const auto source_at = [&](double share) {
    return source_pixel(
        pipeline, pane.eye,
        pane.to_picture({shown.x + share * shown.size.width, shown.y + share * shown.size.height}));
  };
  const std::optional<Pixel> from = source_at(0.25);
  const std::optional<Pixel> to = source_at(0.75);
  if (!from || !to) return 0;
  return sharpness(pipeline.current_pair()->eyes.at(pane.eye).view(),
                   pipeline.grader().grade(pane.eye),
                   {std::min(from->x, to->x),
                    std::min(from->y, to->y),
                    {std::abs(to->x - from->x) + 2, std::abs(to->y - from->y) + 2}});
}

}  // namespace stereoscope
