// The matcher's steps before and after its paths.
#include "compute/cuda/each_pixel.cuh"
#include "compute/cuda/match_kernels.hpp"
#include "compute/depth/match_after.hpp"

namespace stereoscope::matching {
namespace {

/// For the planes with their margins, where `grey` repeats the picture's edge.
template <typename Pixel>
struct SplitPictures {
  Planes planes;
  MatchImages images;

  __device__ void operator()(int x, int y) const {
    x -= Planes::margin;
    y -= Planes::margin;
    const std::ptrdiff_t place = planes.picture_index(std::clamp(x, 0, planes.width - 1),
                                                      std::clamp(y, 0, planes.height - 1));
    const Pixel left = reinterpret_cast<const Pixel*>(images.left)[place];
    const Pixel right = reinterpret_cast<const Pixel*>(images.right)[place];
    using Channels = std::array<decltype(left.x), 3>;
    split_pixel(planes, 0, Channels{left.x, left.y, left.z}.data(), planes.index(x, y));
    split_pixel(planes, 1, Channels{right.x, right.y, right.z}.data(), planes.index(x, y));
  }
};

/// A warp for each row and each column.
struct FindClearSpans {
  Planes planes;

  __device__ void operator()(int lane, int line) const {
    const bool row = line < planes.height;
    const int x = row ? 0 : line - planes.height;
    const int y = row ? line : 0;
    const int length = row ? planes.width : planes.height;
    const int step = row ? 1 : planes.pitch;
#pragma unroll
    for (std::size_t eye = 0; eye < 2; ++eye) {
      const std::int16_t* start = planes.grey[eye] + planes.index(x, y);
      const auto black_run = [&](const std::int16_t* from, int towards) {
        for (int run = 0; run < length; run += warp_lanes) {
          const unsigned lit =
              __ballot_sync(whole_warp, run + lane < length && from[(run + lane) * towards] != 0);
          if (lit != 0) return run + __ffs(lit) - 1;
        }
        return length;
      };
      const int first = black_run(start, step);
      const int last = length - 1 - black_run(start + (length - 1) * step, -step);
      if (lane == 0) {
        (row ? planes.clear_rows[eye][y] : planes.clear_columns[eye][x]) =
            ClearSpan::between(first, last, length);
      }
    }
  }
};

/// For each place in a row of `right`, which is wider than the picture.
struct Describe {
  Planes planes;
  DevicePaths paths;

  __device__ void operator()(int x, int y) const {
    const int runs = 4 * paths.words;
    const int right_x = planes.width - 1 - planes.setup.range.least - x;
    const bool shows = right_x >= 0 && right_x < planes.width && planes.clear(1, right_x, y);
    paths.right[y * paths.right_pitch() + x % runs * paths.right_run + x / runs] =
        shows ? describe(planes, 1, right_x, y) : no_right_pixel;
    if (x >= planes.width) return;
    paths.left[y * planes.width + x] =
        planes.clear(0, x, y) ? describe(planes, 0, x, y) : no_left_pixel;
    FindDetailAndEdges{planes}(x, y);
  }
};

struct Claim {
  Planes planes;

  __device__ void operator()(int x, int y) const {
    const int partner = partner_of(planes, x, y);
    if (partner < 0) return;
    atomicMin(planes.claims + planes.index(partner, y),
              claim_of(planes.winners[planes.index(x, y)]));
  }
};

/// A warp for each row.
struct Fill {
  Planes planes;

  __device__ void operator()(int lane, int y) const {
    int carried = no_neighbour;
    // The nearest accepted disparity at or before this lane's pixel.
    const auto nearest = [&](int x) {
      const int here = planes.index(x, y);
      const bool accepted = x >= 0 && x < planes.width && planes.checked[here] != rejected;
      const unsigned before = __ballot_sync(whole_warp, accepted) & (whole_warp >> (31 - lane));
      const int found = __shfl_sync(whole_warp, planes.winners[here].disparity, 31 - __clz(before));
      const int value = before != 0 ? found : carried;
      carried = __shfl_sync(whole_warp, value, 31);
      return static_cast<std::int16_t>(value);
    };
    const int turns = divide_up(planes.width, warp_lanes);
    for (int turn = 0; turn < turns; ++turn) {
      const int x = turn * warp_lanes + lane;
      const std::int16_t before = nearest(x);
      if (x < planes.width) planes.filled[planes.index(x, y)] = before;
    }
    __syncwarp();
    carried = no_neighbour;
    for (int turn = turns - 1; turn >= 0; --turn) {
      const int x = turn * warp_lanes + 31 - lane;
      const int here = planes.index(x, y);
      const std::int16_t before = planes.filled[here];
      const std::int16_t after = nearest(x);
      if (x < planes.width) fill_pixel(planes, here, before, after);
    }
  }
};

struct WriteResults {
  Planes planes;
  MatchImages images;

  __device__ void operator()(int x, int y) const {
    write_result(planes, images, x, y, planes.picture_index(x, y));
  }
};

}  // namespace

STEREOSCOPE_PIXEL_KERNEL(split_pictures_8, SplitPictures<uchar4>{match.planes, match.images});
STEREOSCOPE_PIXEL_KERNEL(split_pictures_16, SplitPictures<ushort4>{match.planes, match.images});
STEREOSCOPE_PIXEL_KERNEL(find_clear_spans, FindClearSpans{match.planes});
STEREOSCOPE_PIXEL_KERNEL(describe_pixels, Describe{match.planes, match.paths});
STEREOSCOPE_PIXEL_KERNEL(claim_partners, Claim{match.planes});
STEREOSCOPE_PIXEL_KERNEL(check_winners, CheckWinner{match.planes});
STEREOSCOPE_PIXEL_KERNEL(fill_rows, Fill{match.planes});
STEREOSCOPE_PIXEL_KERNEL(smooth_along_edges, SmoothAlongEdges<1>{match.planes});
STEREOSCOPE_PIXEL_KERNEL(find_correction_terms, FindCorrectionTerms{match.planes});
STEREOSCOPE_PIXEL_KERNEL(sum_correction_terms, SumCorrectionTerms{match.planes});
STEREOSCOPE_PIXEL_KERNEL(refine_disparities, Refine{match.planes});
STEREOSCOPE_PIXEL_KERNEL(write_results, WriteResults{match.planes, match.images});

}  // namespace stereoscope::matching
