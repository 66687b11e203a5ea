#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <stereoscope/picture_options.hpp>
#include <stereoscope/stereo_pair.hpp>
#include <vector>

#include "compute/pipeline/disparity_search.hpp"
#include "compute/pipeline/stereo_pipeline.hpp"

namespace stereoscope {

struct DepthRequest {
  DepthOutput output = DepthOutput::disparity;
  MatchOptions matching;
};

/// Throws, with the remedy, unless such pictures can give this output.
void check_depth(DepthOutput output, const StereoGeometry& geometry,
                 const std::vector<Size>& pictures);

/// Dense depth for a pipeline's rectified pairs. The results go to CUDA's memory if the pictures
/// do, and else to the host's. For the pipeline's thread.
class DepthStage : Immovable {
 public:
  /// Throws as `check_depth` does.
  DepthStage(StereoPipeline& pipeline, const StereoGeometry& geometry, const DepthRequest& request);
  ~DepthStage() override;

  /// Whether it still serves the pipeline, which may have changed since.
  [[nodiscard]] bool fits(const StereoGeometry& geometry) const;

  /// When the search range is checked against the pair: before it is matched, or now and then on
  /// another thread, for the pairs to come.
  enum class Look { now, when_due };
  /// Of the pipeline's current pair, as a lease like that on its pictures. It blocks unless the
  /// results stay in CUDA's memory.
  std::shared_ptr<const DepthMaps> run(Look look);

  [[nodiscard]] const DisparitySearch& search() const { return search_; }

 private:
  /// Where each map starts in one block of memory, which ends after the last that is wanted.
  struct Offsets {
    std::size_t confidence, metres, points, end;
  };
  struct Result {
    DepthDevice::Memory memory;
    DepthMaps maps;
    std::atomic<int> leases = 0;
  };

  [[nodiscard]] ImageFormat picture_format() const;
  void look_at(const StereoPipeline::Rows& rows, Look look);
  void follow_search();
  std::shared_ptr<Result> free_result();
  void compute(const StereoPipeline::Rows& rows, std::uint8_t* memory);

  StereoPipeline& pipeline_;
  StereoGeometry geometry_;
  DepthRequest request_;
  EngineKind engine_;
  ImageFormat format_;
  Offsets offsets_{};
  DepthDevice& device_;
  DisparitySearch search_;
  TimePoint next_look_;

  MatchSetup setup_;
  std::unique_ptr<Matcher> matcher_;
  DepthDevice::Memory pictures_on_host_;  ///< For `look_at`.
  DepthDevice::Memory before_download_;   ///< Null if the results stay where they are computed.
  std::vector<std::shared_ptr<Result>> results_;
  /// The search after a look that is under way, and when the next is due.
  std::future<std::pair<DisparitySearch, TimePoint>> looking_;
};

}  // namespace stereoscope
