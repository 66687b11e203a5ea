// The matcher's four paths. A warp follows one column or row, with the path in its registers.
#include <cuda_fp16.h>

#include "compute/cuda/each_pixel.cuh"
#include "compute/cuda/match_kernels.hpp"

namespace stereoscope::matching {
namespace {

/// Four costs of 8 bits, or two of 16.
using Word = std::uint32_t;

constexpr Word both_halves = 0x00010001;
constexpr Word low_bytes = 0x00FF00FF;

__device__ Word min_halves(Word one, Word other) {
#if __CUDA_ARCH__ >= 800
  // Small whole numbers, read as half floats, keep their order.
  const __half2 least = __hmin2(reinterpret_cast<__half2&>(one), reinterpret_cast<__half2&>(other));
  return reinterpret_cast<const Word&>(least);
#else
  return __vminu2(one, other);
#endif
}

__device__ Word lesser_half(Word halves) { return min(halves & 0xFFFF, halves >> 16); }

__device__ Word warp_min(Word value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(whole_warp, value);
#else
  for (int bit = 1; bit < warp_lanes; bit *= 2)
    value = min(value, __shfl_xor_sync(whole_warp, value, bit));
  return value;
#endif
}

__device__ Word warp_or(Word value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(whole_warp, value);
#else
  for (int bit = 1; bit < warp_lanes; bit *= 2) value |= __shfl_xor_sync(whole_warp, value, bit);
  return value;
#endif
}

/// Four consecutive disparities' costs, with room to add: the first and third, and the others.
struct Quad {
  Word even;
  Word odd;

  __device__ static Quad of(Word bytes) {
    return {bytes & low_bytes, __byte_perm(bytes, 0, 0x4341)};
  }
  __device__ Word bytes() const { return even + (odd << 8); }
};

template <int Words>
using Quads = std::array<Quad, Words>;
template <int Words>
using Packed = std::array<Word, Words>;

template <int Words>
__device__ Packed<Words> load(const Word* costs) {
  Packed<Words> packed;
#pragma unroll
  for (int w = 0; w < Words; ++w) packed[w] = __ldcs(costs + w * warp_lanes);
  return packed;
}

template <int Words>
__device__ void store(Word* costs, const Quads<Words>& quads) {
#pragma unroll
  for (int w = 0; w < Words; ++w) __stcs(costs + w * warp_lanes, quads[w].bytes());
}

template <int Words>
__device__ Quads<Words> unpack(const Packed<Words>& packed) {
  Quads<Words> quads;
#pragma unroll
  for (int w = 0; w < Words; ++w) quads[w] = Quad::of(packed[w]);
  return quads;
}

template <int Words>
__device__ Word least_of(const Quads<Words>& quads) {
  Word least = min_halves(quads[0].even, quads[0].odd);
#pragma unroll
  for (int w = 1; w < Words; ++w)
    least = min_halves(least, min_halves(quads[w].even, quads[w].odd));
  return warp_min(lesser_half(least));
}

/// This lane's part of a path.
template <int Words>
class Path {
 public:
  Quads<Words> costs{};

  __device__ explicit Path(int count) {
#pragma unroll
    for (int w = 0; w < Words; ++w) {
      const int inside = std::clamp(count - first_disparity() - 4 * w, 0, 4);
      outside_[w] = Quad::of(inside == 4 ? 0 : ~Word{0} << 8 * inside);
    }
  }

  __device__ static int first_disparity() { return 4 * Words * threadIdx.x; }

  __device__ void resume(const Word* saved) {
    costs = unpack<Words>(load<Words>(saved));
    least_ = least_of<Words>(costs);
  }

  __device__ void advance(const Quads<Words>& own, Word step, Word jump) {
    Word below = __shfl_up_sync(whole_warp, costs[Words - 1].odd, 1);
    Word beyond = __shfl_down_sync(whole_warp, costs[0].even, 1);
    if (threadIdx.x == 0) below = low_bytes;
    if (threadIdx.x == warp_lanes - 1) beyond = low_bytes;
    const Word floor = least_ * both_halves;
    const Word limit = floor + jump * both_halves;
    const auto reach = [&](Word lower, Word same, Word higher) {
      const Word stepped = min_halves(lower, higher) + step * both_halves;
      return min_halves(min_halves(stepped, same), limit) - floor;
    };
#pragma unroll
    for (int w = 0; w < Words; ++w) {
      const Quad was = costs[w];
      const Word above = w + 1 < Words ? costs[(w + 1) % Words].even : beyond;
      const Word even = reach(__byte_perm(below, was.odd, 0x5432), was.even, was.odd);
      const Word odd = reach(was.even, was.odd, __byte_perm(was.even, above, 0x5432));
      costs[w] = bounded(w, {even + own[w].even, odd + own[w].odd});
      below = was.odd;
    }
    least_ = least_of<Words>(costs);
  }

  /// Cut to bytes, and with `no_disparity` outside the range.
  __device__ Quad bounded(int w, Quad quad) const {
    return {(quad.even | outside_[w].even) & low_bytes, (quad.odd | outside_[w].odd) & low_bytes};
  }

 private:
  Quads<Words> outside_;
  Word least_ = 0;
};

/// Calls `use(k, fetch(k))` for each k below `count`, in order. A warp has nothing else to do while
/// it waits for memory, so each fetch is made `Ahead` turns early.
template <int Ahead, typename Fetch, typename Use>
__device__ void fetching_ahead(int count, const Fetch& fetch, const Use& use) {
  decltype(fetch(0)) next[Ahead];
#pragma unroll
  for (int k = 0; k < Ahead; ++k) next[k] = fetch(min(k, count - 1));
  int done = 0;
  for (; done + Ahead <= count; done += Ahead) {
#pragma unroll
    for (int k = 0; k < Ahead; ++k) {
      const auto now = next[k];
      next[k] = fetch(min(done + Ahead + k, count - 1));
      use(done + k, now);
    }
  }
#pragma unroll 1
  for (; done < count; ++done) use(done, fetch(done));
}

/// One column's descriptors, and the costs from them.
template <int Words>
class Column {
 public:
  static constexpr int ahead = Words == 1 ? 8 : Words == 2 ? 4 : 2;

  struct Pixel {
    Word left;
    Word jump;
    std::array<Word, 4 * Words> right;
  };

  __device__ Column(const Planes& planes, const DevicePaths& paths, int x)
      : planes_(planes), paths_(paths), x_(x) {
#pragma unroll
    for (int k = 0; k < 4 * Words; ++k) {
      const int place = planes.width - 1 - x + k;
      places_[k] = place % (4 * Words) * paths.right_run + place / (4 * Words) + threadIdx.x;
    }
  }

  /// The jump is for the edge above row `edge_y`.
  __device__ Pixel fetch(int y, int edge_y) const {
    Pixel pixel{__ldg(paths_.left + y * planes_.width + x_),
                __ldg(planes_.jump_from_above + planes_.index(x_, edge_y))};
    const Word* row = paths_.right + y * paths_.right_pitch();
#pragma unroll
    for (int k = 0; k < 4 * Words; ++k) pixel.right[k] = __ldg(row + places_[k]);
    return pixel;
  }

  __device__ static Quads<Words> costs(const Pixel& pixel) {
    Quads<Words> quads;
    const Word left_slopes = __byte_perm(pixel.left, 0, 0x3333);
#pragma unroll
    for (int w = 0; w < Words; ++w) {
      const Word* right = &pixel.right[4 * w];
      const Word right_slopes = __byte_perm(__byte_perm(right[0], right[1], 0x0073),
                                            __byte_perm(right[2], right[3], 0x0073), 0x5410);
      const Quad slopes = Quad::of(__vabsdiffu4(left_slopes, right_slopes));
      const auto pair = [&](int k, Word slope) {
        constexpr Word census = (1 << census_bits) - 1;
        return __popc((pixel.left ^ right[k]) & census) +
               (__popc((pixel.left ^ right[k + 2]) & census) << 16) +
               min_halves(slope, most_gradient_cost * both_halves);
      };
      quads[w] = {pair(0, slopes.even), pair(1, slopes.odd)};
    }
    return quads;
  }

  /// This lane's place in a row of costs.
  __device__ Word* in_row(Word* rows, int row) const {
    return rows + (static_cast<std::size_t>(row) * planes_.width + x_) * (Words * warp_lanes) +
           threadIdx.x;
  }

  /// Calls `reached(y)` after each row.
  template <typename Reached>
  __device__ void follow_down(Path<Words>& path, int top, int end, const Reached& reached) const {
    fetching_ahead<ahead>(
        end - top, [&](int k) { return fetch(top + k, top + k); },
        [&](int k, const Pixel& pixel) {
          path.advance(costs(pixel), column_penalties.step, pixel.jump);
          reached(top + k);
        });
  }

 private:
  const Planes& planes_;
  const DevicePaths& paths_;
  int x_;
  std::array<unsigned, 4 * Words> places_;
};

/// Saves the path down at the start of each band but the first, as far as this one.
template <int Words>
__device__ __forceinline__ void save_rows(const Planes& planes, const DevicePaths& paths,
                                          const DeviceBand& last) {
  const int x = blockIdx.x * warps_in_block + threadIdx.y;
  if (x >= planes.width) return;
  const Column<Words> column(planes, paths, x);
  Path<Words> down(planes.setup.range.count);
  for (int top = 0, band = 1; top < last.top; top += paths.band_rows, ++band) {
    column.follow_down(down, top, top + paths.band_rows, [](int /*y*/) {});
    store<Words>(column.in_row(paths.saved, band), down.costs);
  }
}

template <int Words>
__device__ __forceinline__ void follow_columns(const Planes& planes, const DevicePaths& paths,
                                               const DeviceBand& band) {
  const int x = blockIdx.x * warps_in_block + threadIdx.y;
  if (x >= planes.width) return;
  const Column<Words> column(planes, paths, x);
  const auto in_band = [&](int y) { return column.in_row(paths.columns, y - band.top); };

  Path<Words> down(planes.setup.range.count);
  if (band.top > 0) down.resume(column.in_row(paths.saved, band.number));
  column.follow_down(down, band.top, band.end,
                     [&](int y) { store<Words>(in_band(y), down.costs); });

  struct Pixel {
    typename Column<Words>::Pixel own;
    Packed<Words> down;
  };
  Path<Words> up(planes.setup.range.count);
  if (band.end < planes.height) up.resume(column.in_row(paths.saved, 0));
  const int last = band.end - 1;
  fetching_ahead<Column<Words>::ahead>(
      band.end - band.top,
      [&](int k) {
        return Pixel{column.fetch(last - k, last - k + 1), load<Words>(in_band(last - k))};
      },
      [&](int k, const Pixel& pixel) {
        const Quads<Words> own = column.costs(pixel.own);
        up.advance(own, column_penalties.step, pixel.own.jump);
        // As the CPU's two means, each rounded up.
        const auto blend = [](Word one, Word other, Word cost) {
          return (one + other + 2 * cost + 3 * both_halves) >> 2;
        };
        Quads<Words> blended = unpack<Words>(pixel.down);
#pragma unroll
        for (int w = 0; w < Words; ++w) {
          blended[w] = up.bounded(w, {blend(blended[w].even, up.costs[w].even, own[w].even),
                                      blend(blended[w].odd, up.costs[w].odd, own[w].odd)});
        }
        store<Words>(in_band(last - k), blended);
      });
  if (band.top > 0) store<Words>(column.in_row(paths.saved, 0), up.costs);
}

/// What a warp finds out about a pixel. One lane makes the `Winner` later, while the others make
/// those of other pixels.
struct Choice {
  Word best;    ///< The cost, and below it nine bits of disparity.
  Word around;  ///< The costs from one disparity below it to one above, inverted, a byte each.
  Word rival;

  __device__ Winner winner() const {
    return make_winner(best % 512, ~around & 0xFF, best / 512, ~around >> 16 & 0xFF, rival);
  }
};

template <int Words>
__device__ Choice choose(const Quads<Words>& totals) {
  // With its place in the lane below each cost, the lowest of equal disparities wins.
  Word keys = 0x7000 * both_halves;
#pragma unroll
  for (int w = 0; w < Words; ++w) {
    const Word places = 4 * w * both_halves + 0x00020000;
    keys = min_halves(
        keys, min_halves(totals[w].even * 16 + places, totals[w].odd * 16 + places + both_halves));
  }
  const Word key = lesser_half(keys);
  const Word best = warp_min(key / 16 * 512 + Path<Words>::first_disparity() + key % 16);

  Word around = 0;
  Quads<Words> others;
#pragma unroll
  for (int w = 0; w < Words; ++w) {
    const int place = static_cast<int>(best % 512) - Path<Words>::first_disparity() - 4 * w;
    const int shift = 8 * (std::clamp(place, -2, 5) + 2);
    const Word bytes = totals[w].bytes();
    around |= static_cast<Word>(std::uint64_t{~bytes} << 24 >> shift);
    others[w] = Quad::of(bytes | static_cast<Word>(std::uint64_t{0xFFFFFF} << shift >> 24));
  }
  return {best, warp_or(around), least_of<Words>(others)};
}

template <int Words>
__device__ __forceinline__ void follow_rows(const Planes& planes, const DevicePaths& paths,
                                            const DeviceBand& band) {
  constexpr int ahead = Words <= 2 ? 8 : 4;
  constexpr int pixel_words = Words * warp_lanes;
  const int row = blockIdx.x * warps_in_block + threadIdx.y;
  if (band.top + row >= band.end) return;
  const std::size_t start =
      static_cast<std::size_t>(row) * planes.width * pixel_words + threadIdx.x;
  const Word* own_costs = paths.columns + start;
  Word* saved = paths.rightward + start;
  const std::uint8_t* jumps = planes.jump_from_left + planes.index(0, band.top + row);
  Winner* winners = planes.winners + planes.index(0, band.top + row);

  struct Pixel {
    Word jump;
    Packed<Words> own;
    Packed<Words> rightward;
  };
  Path<Words> rightward(planes.setup.range.count);
  fetching_ahead<2 * ahead>(
      planes.width,
      [&](int x) {
        return Pixel{__ldg(jumps + x), load<Words>(own_costs + x * pixel_words)};
      },
      [&](int x, const Pixel& pixel) {
        rightward.advance(unpack<Words>(pixel.own), row_penalties.step, pixel.jump);
        store<Words>(saved + x * pixel_words, rightward.costs);
      });

  Path<Words> leftward(planes.setup.range.count);
  const int last = planes.width - 1;
  Choice mine{};
  fetching_ahead<ahead>(
      planes.width,
      [&](int k) {
        const int x = last - k;
        return Pixel{__ldg(jumps + x + 1), load<Words>(own_costs + x * pixel_words),
                     load<Words>(saved + x * pixel_words)};
      },
      [&](int k, const Pixel& pixel) {
        const Quads<Words> own = unpack<Words>(pixel.own);
        leftward.advance(own, row_penalties.step, pixel.jump);
        Quads<Words> totals = unpack<Words>(pixel.rightward);
#pragma unroll
        for (int w = 0; w < Words; ++w) {
          totals[w].even += leftward.costs[w].even - own[w].even;
          totals[w].odd += leftward.costs[w].odd - own[w].odd;
        }
        const Choice choice = choose<Words>(totals);
        if (k % warp_lanes == threadIdx.x) mine = choice;
        const int my_k = k - k % warp_lanes + threadIdx.x;
        if ((k % warp_lanes == warp_lanes - 1 || k == last) && my_k <= k)
          winners[last - my_k] = mine.winner();
      });
}

constexpr int block_threads = warp_lanes * warps_in_block;

}  // namespace

#define STEREOSCOPE_PATH_KERNEL(name, words, ...)                                           \
  extern "C" __global__ void __launch_bounds__(__VA_ARGS__)                                 \
      name##_##words(const Planes planes, const DevicePaths paths, const DeviceBand band) { \
    name<words>(planes, paths, band);                                                       \
  }                                                                                         \
  STEREOSCOPE_HAS_TYPE(name##_##words, PathKernel)
#define STEREOSCOPE_PATH_KERNELS(words, resident_blocks)                          \
  STEREOSCOPE_PATH_KERNEL(save_rows, words, block_threads);                       \
  STEREOSCOPE_PATH_KERNEL(follow_columns, words, block_threads, resident_blocks); \
  STEREOSCOPE_PATH_KERNEL(follow_rows, words, block_threads)

STEREOSCOPE_PATH_KERNELS(1, 5);
STEREOSCOPE_PATH_KERNELS(2, 5);
STEREOSCOPE_PATH_KERNELS(3, 4);
STEREOSCOPE_PATH_KERNELS(4, 4);

}  // namespace stereoscope::matching
