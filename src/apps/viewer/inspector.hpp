#pragma once

#include <array>
#include <optional>

#include "apps/viewer/painter.hpp"
#include "compute/pipeline/stereo_pipeline.hpp"

// Readings of the pair on screen. Take them after its swap, when they hold nothing up.
namespace stereoscope {

struct Pixel {
  int x = 0;
  int y = 0;

  bool operator==(const Pixel&) const = default;
};

/// The stored pixel nearest to a point of an eye's picture; nothing outside either, or with no
/// pair.
std::optional<Pixel> source_pixel(const StereoPipeline& pipeline, std::size_t eye,
                                  Point in_picture);

/// Nothing unless the pipeline shows this eye's mosaic.
std::optional<MosaicSites> mosaic_sites(const StereoPipeline& pipeline, std::size_t eye);

struct Probe {
  Pixel source;
  std::string raw;  ///< As "G 2047".
  std::array<int, 3> shown{};
  int full_scale = 0;  ///< Of the raw sample.

  bool operator==(const Probe&) const = default;
};

struct Readings {
  std::optional<Point> pointed_at;  ///< In the pictures.
  std::array<std::optional<Probe>, max_eyes> probes;
  std::array<double, max_eyes> sharpness{};

  bool operator==(const Readings&) const = default;
};

std::optional<Probe> probe(const StereoPipeline& pipeline, std::size_t eye, Point in_picture);

/// In the middle of what the pane shows.
double sharpness_in(const StereoPipeline& pipeline, const Pane& pane);

}  // namespace stereoscope
