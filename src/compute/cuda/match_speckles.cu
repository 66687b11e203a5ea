// cv::filterSpeckles for CUDA: the patches of one surface are found by union-find, and counted.
#include "compute/cuda/each_pixel.cuh"
#include "compute/cuda/match_kernels.hpp"

namespace stereoscope::matching {
namespace {

struct Patches {
  const std::int16_t* checked;
  int* parents;  ///< A pixel of the same patch with a lower index; the root has its own.
  int* sizes;    ///< For roots.
  Planes planes;

  __device__ bool joined(int one, int other) const {
    return checked[one] != rejected && abs(checked[one] - checked[other]) <= 1;
  }

  /// Shortens the way for the next search. Whichever thread's store lands, it names an ancestor.
  __device__ int root_of(int pixel) const {
    volatile int* up = parents;
    for (int parent = up[pixel]; parent != pixel;) {
      const int grandparent = up[parent];
      if (grandparent != parent) up[pixel] = grandparent;
      pixel = parent;
      parent = grandparent;
    }
    return pixel;
  }

  __device__ void unite(int one, int other) const {
    for (one = root_of(one), other = root_of(other); one != other;) {
      const int high = max(one, other);
      other = min(one, other);
      const int was = atomicCAS(parents + high, high, other);
      one = was == high ? other : was;
    }
  }

  /// A bit for each lane whose pixel starts a run. For whole warps; runs end with the warp.
  __device__ unsigned run_starts(int x, int here) const {
    return __ballot_sync(whole_warp,
                         x % warp_lanes == 0 || x >= planes.width || !joined(here, here - 1));
  }
};

struct StartRuns : Patches {
  __device__ void operator()(int x, int y) const {
    const int here = planes.index(x, y);
    const unsigned starts = run_starts(x, here);
    if (x >= planes.width) return;
    parents[here] = here - __clz(starts << (31 - x % warp_lanes));
    sizes[here] = 0;
  }
};

struct JoinRuns : Patches {
  __device__ void operator()(int x, int y) const {
    const int here = planes.index(x, y);
    const int above = here - planes.pitch;
    const bool to_left = x > 0 && joined(here, here - 1);
    if (to_left && x % warp_lanes == 0) unite(here, here - 1);
    if (y == 0 || !joined(here, above)) return;
    const bool left_does_it = to_left && joined(here - 1, above - 1) && joined(above, above - 1);
    if (!left_does_it) unite(here, above);
  }
};

struct CountRuns : Patches {
  __device__ void operator()(int x, int y) const {
    const int here = planes.index(x, y);
    const int lane = x % warp_lanes;
    const unsigned starts = run_starts(x, here) >> lane;
    if (x >= planes.width || starts % 2 == 0 || checked[here] == rejected) return;
    const int length = starts == 1 ? warp_lanes - lane : __ffs(starts >> 1);
    int* size = sizes + root_of(here);
    // The runs of a large patch would queue for its one counter.
    if (*static_cast<volatile int*>(size) <= planes.most_speckle()) atomicAdd(size, length);
  }
};

struct RejectSpeckles : Patches {
  __device__ void operator()(int x, int y) const {
    const int here = planes.index(x, y);
    int root = here;
    while (parents[root] != root) root = parents[root];
    if (sizes[root] <= planes.most_speckle()) planes.checked[here] = rejected;
  }
};

/// It uses two planes of `terms`, but not their margins.
__device__ Patches patches_of(const Planes& planes) {
  return {planes.checked, planes.terms[0], planes.terms[1], planes};
}

}  // namespace

STEREOSCOPE_PIXEL_KERNEL(start_runs, StartRuns{patches_of(match.planes)});
STEREOSCOPE_PIXEL_KERNEL(join_runs, JoinRuns{patches_of(match.planes)});
STEREOSCOPE_PIXEL_KERNEL(count_runs, CountRuns{patches_of(match.planes)});
STEREOSCOPE_PIXEL_KERNEL(reject_speckles, RejectSpeckles{patches_of(match.planes)});

}  // namespace stereoscope::matching
