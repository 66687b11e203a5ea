#include <opencv2/calib3d.hpp>
#include <opencv2/core/utility.hpp>
#include <vector>

#include "compute/cpu/cpu_paths.hpp"
#include "compute/cpu/vectorised.hpp"
#include "compute/depth/match_after.hpp"
#include "os/parallel.hpp"

namespace stereoscope {
namespace matching {
namespace {

/// The step is a copy, so that the compiler knows that no store changes its pointers.
template <typename Step>
void step_along_row(const Step& shared_step, int y) {
  const Step step = shared_step;
  STEREOSCOPE_INDEPENDENT
  for (int x = 0; x < step.planes.width; ++x) step(x, y);
}

template <typename Step>
void along_row(const Step& step, int y) {
  vectorised<step_along_row<Step>>(step, y);
}

template <typename Channel, std::size_t Eye, bool Vertical>
struct SplitPicture {
  Planes planes;
  const std::uint8_t* picture;

  void operator()(int x, int y) const {
    const std::ptrdiff_t pixel =
        Vertical ? std::ptrdiff_t{x} * planes.height + y : std::ptrdiff_t{y} * planes.width + x;
    split_pixel(planes, Eye, reinterpret_cast<const Channel*>(picture) + 4 * pixel,
                planes.index(x, y));
  }
};

template <bool Vertical>
struct WriteResult {
  Planes planes;
  MatchImages images;

  void operator()(int x, int y) const {
    const std::ptrdiff_t pixel =
        Vertical ? std::ptrdiff_t{x} * planes.height + y : std::ptrdiff_t{y} * planes.width + x;
    write_result(planes, images, x, y, pixel);
  }
};

template <typename Channel, bool Vertical>
void split_row(const Planes& planes, const MatchImages& images, int y) {
  along_row(SplitPicture<Channel, 0, Vertical>{planes, images.left}, y);
  along_row(SplitPicture<Channel, 1, Vertical>{planes, images.right}, y);
}

ClearSpan find_clear_span(const std::int16_t* grey, std::ptrdiff_t step, int length) {
  int first = 0;
  int last = length - 1;
  while (first < length && grey[first * step] == 0) ++first;
  while (last > first && grey[last * step] == 0) --last;
  return ClearSpan::between(first, last, length);
}

/// Repeats the picture's edge in the margin, and finds its black borders.
void find_edges(const Planes& planes, std::size_t eye) {
  std::int16_t* grey = planes.grey.at(eye);
  for (int y = 0; y < planes.height; ++y) {
    std::int16_t* row = grey + planes.index(0, y);
    std::fill_n(row - Planes::margin, Planes::margin, row[0]);
    std::fill_n(row + planes.width, Planes::margin, row[planes.width - 1]);
    planes.clear_rows.at(eye)[y] = find_clear_span(row, 1, planes.width);
  }
  const auto copy_row = [&](int from, int to) {
    std::copy_n(grey + planes.index(-Planes::block, from), planes.pitch,
                grey + planes.index(-Planes::block, to));
  };
  for (int k = 1; k <= Planes::margin; ++k) {
    copy_row(0, -k);
    copy_row(planes.height - 1, planes.height - 1 + k);
  }
  for (int x = 0; x < planes.width; ++x) {
    planes.clear_columns.at(eye)[x] =
        find_clear_span(grey + planes.index(x, 0), planes.pitch, planes.height);
  }
}

void check_row(const Planes& shared_planes, int y) {
  const CheckWinner check{shared_planes};
  const Planes& planes = check.planes;
  std::uint32_t* claims = planes.claims + planes.index(0, y);
  std::fill(claims - 1, claims + planes.width + 1, no_claim);
  for (int x = 0; x < planes.width; ++x) {
    if (const int partner = partner_of(planes, x, y); partner >= 0)
      claims[partner] = std::min(claims[partner], claim_of(planes.winners[planes.index(x, y)]));
  }
  for (int x = 0; x < planes.width; ++x) check(x, y);
}

void fill_row(const Planes& shared_planes, int y) {
  const Planes planes = shared_planes;
  const auto follow = [&](int here, std::int16_t nearest) {
    return planes.checked[here] == rejected ? nearest : planes.winners[here].disparity;
  };
  const int first = planes.index(0, y);
  std::int16_t nearest = no_neighbour;
  for (int here = first; here < first + planes.width; ++here)
    planes.filled[here] = nearest = follow(here, nearest);
  nearest = no_neighbour;
  for (int here = first + planes.width - 1; here >= first; --here) {
    nearest = follow(here, nearest);
    fill_pixel(planes, here, planes.filled[here], nearest);
  }
}

void smooth_row(const Planes& planes, int y) {
  const SmoothAlongEdges<Planes::block> smooth{planes};
  for (int x = 0; x < planes.width; x += Planes::block) smooth(x, y);
}

class CpuMatcher final : public Matcher {
 public:
  explicit CpuMatcher(const MatchSetup& setup)
      : memory_(Planes(setup, nullptr).bytes), planes_(setup, memory_.data()), paths_(planes_) {}

  void match(const MatchImages& images) override {
    const Planes& planes = planes_;
    const bool vertical = planes.setup.vertical;
    const auto split =
        planes.setup.format.depth == 8
            ? (vertical ? split_row<std::uint8_t, true> : split_row<std::uint8_t, false>)
            : (vertical ? split_row<std::uint16_t, true> : split_row<std::uint16_t, false>);
    each_row([&](int y) { split(planes, images, y); });
    in_parallel(2, cv::getNumThreads(), [&](int eye) { find_edges(planes, eye); });
    each_row([&](int y) {
      along_row(FindDetailAndEdges{planes}, y);
      paths_.describe_row(y);
    });
    paths_.find_winners(cv::getNumThreads());

    each_row([&](int y) {
      check_row(planes, y);
      fill_row(planes, y);
    });
    each_row([&](int y) {
      vectorised<smooth_row>(planes, y);
      along_row(FindCorrectionTerms{planes}, y);
      along_row(SumCorrectionTerms{planes}, y);
    });
    each_row([&](int y) { along_row(Refine{planes}, y); });
    const cv::Mat checked(planes.height, planes.width, CV_16S, planes.checked + planes.index(0, 0),
                          sizeof(std::int16_t) * planes.pitch);
    cv::filterSpeckles(checked, rejected, planes.most_speckle(), 1, speckle_scratch_);
    each_row([&](int y) {
      if (vertical) return along_row(WriteResult<true>{planes, images}, y);
      along_row(WriteResult<false>{planes, images}, y);
    });
  }

  [[nodiscard]] std::size_t memory_bytes() const override {
    return memory_.size() + paths_.memory_bytes() + speckle_scratch_.total();
  }

 private:
  template <typename Work>
  void each_row(const Work& work) const {
    // Enough for a transposed picture's cache lines to be used whole.
    constexpr int rows = 16;
    in_parallel(divide_up(planes_.height, rows), cv::getNumThreads(), [&](int part) {
      for (int y = part * rows; y < std::min((part + 1) * rows, planes_.height); ++y) work(y);
    });
  }

  std::vector<std::uint8_t> memory_;
  Planes planes_;
  CpuPaths paths_;
  cv::Mat speckle_scratch_;
};

}  // namespace
}  // namespace matching

std::unique_ptr<Matcher> make_cpu_matcher(const MatchSetup& setup) {
  return std::make_unique<matching::CpuMatcher>(setup);
}

}  // namespace stereoscope
