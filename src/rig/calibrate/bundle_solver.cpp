// Ceres takes long to compile, so keep here only what needs it.
#include <ceres/autodiff_cost_function.h>
#include <ceres/normal_prior.h>
#include <ceres/problem.h>
#include <ceres/rotation.h>
#include <ceres/solver.h>
#include <glog/logging.h>

#include <Eigen/Cholesky>
#include <memory>
#include <mutex>

#include "rig/calibrate/bundle.hpp"

namespace stereoscope::fit {
namespace {

constexpr int pose_size = Pose::channels;
/// In deviations. Beyond it, an error's cost grows like its length and not like its square.
constexpr double robust_scale = 3;

template <typename T>
using Point = std::array<T, 3>;
template <typename T>
using Pixel = std::array<T, 2>;

double value_of(double number) { return number; }
template <int Size>
double value_of(const ceres::Jet<double, Size>& number) {
  return number.a;
}

/// `Lens::project`, for any kind of number.
template <typename T>
bool project(FitModel model, const T* lens, const Point<T>& point, Pixel<T>& pixel) {
  using std::atan2;
  using std::sqrt;
  const T* k = lens + first_term;
  const auto& [x, y, z] = point;
  if (model == FitModel::equidistant) {
    const T radius = sqrt(x * x + y * y + 1e-24);
    const T angle = atan2(radius, z);
    const T s = angle * angle;
    const T scale = angle * (1.0 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3])))) / radius;
    pixel = {x * scale, y * scale};
  } else if (model == FitModel::double_sphere) {
    const T across = x * x + y * y;
    const T shifted = z + k[0] * sqrt(across + z * z);
    const T depth = k[1] * sqrt(across + shifted * shifted) + (1.0 - k[1]) * shifted;
    if (!(depth > 0.0)) return false;
    const T scale = (1.0 + k[0]) / depth;
    pixel = {x * scale, y * scale};
  } else {
    if (!(z > 0.0)) return false;
    const T u = x / z;
    const T v = y / z;
    const T s = u * u + v * v;
    T scale = 1.0 + s * (k[0] + s * (model == FitModel::pinhole4 ? k[1] : k[1] + s * k[4]));
    if (model == FitModel::pinhole8) {
      const T divisor = 1.0 + s * (k[5] + s * (k[6] + s * k[7]));
      if (!(divisor > 0.0)) return false;
      scale /= divisor;
    }
    const T shared = scale + 2.0 * (k[2] * v + k[3] * u);
    pixel = {u * shared + k[3] * s, v * shared + k[2] * s};
  }
  pixel = {lens[0] * pixel[0] + lens[2], lens[1] * pixel[1] + lens[3]};
  return true;
}

template <typename T>
class Motion {
 public:
  explicit Motion(const T* pose) : shift_(pose + 3) {
    ceres::AngleAxisToRotationMatrix(pose, columns_.data());
  }

  Point<T> operator()(const Point<T>& p) const {
    Point<T> moved;
    for (int i = 0; i < 3; ++i)
      moved[i] = columns_[i] * p[0] + columns_[3 + i] * p[1] + columns_[6 + i] * p[2] + shift_[i];
    return moved;
  }

 private:
  std::array<T, 9> columns_;
  const T* shift_;
};

/// All the residuals of one view are one block, so that its rotations are worked out once. That
/// is why the loss is here: one of Ceres's would weigh the view as a whole. As Ceres does, it
/// scales each error by a constant weight. The last residual makes up the rest of the cost.
class ViewErrors {
 public:
  ViewErrors(const Bundle& bundle, const View& view) : bundle_(bundle), view_(view) {
    const double rho = bundle.correlation;
    const double of_sum = 1 / std::sqrt(1 + rho);
    const double of_difference = 1 / std::sqrt(1 - rho);
    own_ = (of_sum + of_difference) / 2;
    other_ = (of_sum - of_difference) / 2;
  }

  [[nodiscard]] int count() const {
    int count = 1;
    for (const Corner& corner : view_.corners)
      count += (corner.pixels[0] ? 2 : 0) + (corner.pixels[1] ? 2 : 0);
    return count;
  }

  template <typename T>
  bool operator()(const T* pose, const T* shared, T* residuals) const {
    const Motion<T> to_left(pose);
    const Motion<T> to_right(shared + rig_at);
    const auto find_error = [&](const Point<T>& point, int eye, cv::Point2d found,
                                Pixel<T>& error) {
      if (!project(bundle_.model, shared + eye * lens_size, eye == 0 ? point : to_right(point),
                   error))
        return false;
      error = {(error[0] - found.x) / view_.noise[eye], (error[1] - found.y) / view_.noise[eye]};
      return true;
    };
    const Pixel<T> slipped = part_that_slipped<T>([&](const Corner& corner, Pixel<T>& error) {
      const std::optional<cv::Point2d>& found = corner.pixels[1];
      return found && find_error(to_left(shaped(shared, corner.place)), 1, *found, error);
    });
    double rest = 0;
    for (const Corner& corner : view_.corners) {
      const Point<T> point = to_left(shaped(shared, corner.place));
      std::array<Pixel<T>, 2> errors{};
      for (int eye = 0; eye < 2; ++eye) {
        const std::optional<cv::Point2d>& found = corner.pixels[eye];
        if (found && !find_error(point, eye, *found, errors[eye])) return false;
      }
      errors[1] = {errors[1][0] - slipped[0], errors[1][1] - slipped[1]};
      if (corner.pixels[0] && corner.pixels[1])
        errors = {whitened(errors[0], errors[1]), whitened(errors[1], errors[0])};
      for (int eye = 0; eye < 2; ++eye) {
        if (corner.pixels[eye]) residuals = append_softened(errors[eye], residuals, rest);
      }
    }
    *residuals = T(std::sqrt(rest));
    return true;
  }

  /// With all but the pose held still.
  template <typename T>
  bool operator()(const T* pose, T* residuals) const {
    std::array<T, shared_size> shared;
    for (int i = 0; i < shared_size; ++i) shared[i] = T(bundle_.shared[i]);
    return (*this)(pose, shared.data(), residuals);
  }

 private:
  /// The share of the right eye's mean error whose removal whitens errors with a common part.
  template <typename T, typename RightError>
  [[nodiscard]] Pixel<T> part_that_slipped(const RightError& right_error) const {
    Pixel<T> sum{T(0), T(0)};
    if (view_.slip == 0) return sum;
    double count = 0;
    for (const Corner& corner : view_.corners) {
      if (Pixel<T> error{}; right_error(corner, error)) {
        sum = {sum[0] + error[0], sum[1] + error[1]};
        ++count;
      }
    }
    const double kept = 1 / std::hypot(1, std::sqrt(count) * view_.slip / view_.noise[1]);
    const double share = (1 - kept) / std::max(count, 1.0);
    return {sum[0] * share, sum[1] * share};
  }

  template <typename T>
  [[nodiscard]] Pixel<T> whitened(const Pixel<T>& own, const Pixel<T>& other) const {
    return {own_ * own[0] + other_ * other[0], own_ * own[1] + other_ * other[1]};
  }

  template <typename T>
  static T* append_softened(const Pixel<T>& error, T* residuals, double& rest) {
    const double x = value_of(error[0]) / robust_scale;
    const double y = value_of(error[1]) / robust_scale;
    // The soft L1 loss is 2 (root - 1), of which the weighted error gives root - 1 / root.
    const double root = std::sqrt(1 + x * x + y * y);
    const double weight = 1 / std::sqrt(root);
    rest += robust_scale * robust_scale * (root - 1) * (root - 1) / root;
    residuals[0] = error[0] * weight;
    residuals[1] = error[1] * weight;
    return residuals + 2;
  }

  const Bundle& bundle_;
  const View& view_;
  double own_;
  double other_;
};

template <int... Sizes>
std::unique_ptr<ceres::CostFunction> cost_of(const Bundle& bundle, const View& view) {
  auto errors = std::make_unique<ViewErrors>(bundle, view);
  const int count = errors->count();
  return std::make_unique<ceres::AutoDiffCostFunction<ViewErrors, ceres::DYNAMIC, Sizes...>>(
      errors.release(), count);
}

ceres::Matrix prior_rows(const Bundle& bundle) {
  return Eigen::Map<const ceres::Matrix>(bundle.priors.front().val, std::ssize(bundle.priors),
                                         shared_size);
}

class StopRequest : public ceres::IterationCallback {
 public:
  explicit StopRequest(std::stop_token stop) : stop_(std::move(stop)) {}

  ceres::CallbackReturnType operator()(const ceres::IterationSummary& /*summary*/) override {
    return stop_.stop_requested() ? ceres::SOLVER_TERMINATE_SUCCESSFULLY : ceres::SOLVER_CONTINUE;
  }

 private:
  std::stop_token stop_;
};

std::optional<double> solve(ceres::Solver::Options options, ceres::Problem& problem) {
  // Ceres warns of each step that it takes back, whatever `logging_type` says.
  static std::once_flag silenced;
  std::call_once(silenced, [] { FLAGS_minloglevel = google::GLOG_FATAL; });
  options.logging_type = ceres::SILENT;
  options.initial_trust_region_radius = 1e6;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);
  return summary.IsSolutionUsable() ? std::optional(2 * summary.final_cost) : std::nullopt;
}

/// The normal equations for the shared numbers, with the poses left free to follow them.
struct Normals {
  Eigen::MatrixXd information = Eigen::MatrixXd::Zero(shared_size, shared_size);
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(shared_size);
  double squares = 0;
  int freedom = 0;
};

Eigen::MatrixXd inverse_of(const Eigen::MatrixXd& information) {
  const Eigen::VectorXd scale = information.diagonal().cwiseSqrt().cwiseInverse();
  const Eigen::MatrixXd scaled = scale.asDiagonal() * information * scale.asDiagonal();
  const Eigen::MatrixXd diagonal = scale.asDiagonal();
  return scale.asDiagonal() * scaled.ldlt().solve(diagonal);
}

std::optional<Normals> normals_of(const Bundle& bundle, const View& view) {
  const auto cost = cost_of<pose_size, shared_size>(bundle, view);
  const int count = cost->num_residuals();
  Eigen::VectorXd residuals(count);
  ceres::Matrix by_pose(count, pose_size);
  ceres::Matrix by_shared(count, shared_size);
  const std::array<const double*, 2> values{view.pose.val, bundle.shared.val};
  std::array jacobians{by_pose.data(), by_shared.data()};
  if (!cost->Evaluate(values.data(), residuals.data(), jacobians.data())) return std::nullopt;
  const Eigen::MatrixXd follow =
      inverse_of(by_pose.transpose() * by_pose) * (by_pose.transpose() * by_shared);
  by_shared -= by_pose * follow;
  return Normals{by_shared.transpose() * by_shared, by_shared.transpose() * residuals,
                 residuals.squaredNorm(), count - 1 - pose_size};
}

}  // namespace

std::optional<double> adjust(Bundle& bundle, const std::stop_token& stop) {
  ceres::Problem problem;
  ceres::Solver::Options options;
  options.linear_solver_ordering = std::make_shared<ceres::ParameterBlockOrdering>();
  for (View& view : bundle.views) {
    problem.AddResidualBlock(cost_of<pose_size, shared_size>(bundle, view).release(), nullptr,
                             view.pose.val, bundle.shared.val);
    options.linear_solver_ordering->AddElementToGroup(view.pose.val, 0);
  }
  problem.AddResidualBlock(
      std::make_unique<ceres::NormalPrior>(prior_rows(bundle), ceres::Vector::Zero(shared_size))
          .release(),
      nullptr, bundle.shared.val);
  options.linear_solver_ordering->AddElementToGroup(bundle.shared.val, 1);
  options.linear_solver_type = ceres::DENSE_SCHUR;
  options.max_num_iterations = 60;
  // Each residual adds about 1 to the sum, and a change of much less than 1 means nothing.
  options.function_tolerance = 0.05 / problem.NumResiduals();
  StopRequest request(stop);
  options.callbacks.push_back(&request);
  return solve(options, problem);
}

bool adjust_pose(const Bundle& bundle, View& view) {
  ceres::Problem problem;
  problem.AddResidualBlock(cost_of<pose_size>(bundle, view).release(), nullptr, view.pose.val);
  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_NORMAL_CHOLESKY;
  options.max_num_iterations = 30;
  options.function_tolerance = 1e-4;
  return solve(options, problem).has_value();
}

std::optional<Firmness> firmness_of(const Bundle& bundle) {
  const Eigen::Map<const Eigen::VectorXd> shared(bundle.shared.val, shared_size);
  const ceres::Matrix priors = prior_rows(bundle);
  Normals all{.information = priors.transpose() * priors};
  all.gradient = all.information * shared;
  std::vector<Normals> each;
  for (const View& view : bundle.views) {
    const std::optional<Normals> own = normals_of(bundle, view);
    if (!own) return std::nullopt;
    all.information += own->information;
    all.gradient += own->gradient;
    all.squares += own->squares;
    all.freedom += own->freedom;
    each.push_back(*own);
  }
  // The views' stated noise is a floor, which even a closer fit must not go far below.
  const double variance = std::max(0.8, all.squares / std::max(1, all.freedom - shared_size));
  const Eigen::MatrixXd covariance = inverse_of(all.information) * variance;
  Firmness firmness{SharedMatrix(covariance.data())};
  for (const Normals& own : each) {
    const Eigen::VectorXd without =
        shared - inverse_of(all.information - own.information) * (all.gradient - own.gradient);
    if (!without.allFinite()) return std::nullopt;
    firmness.without.emplace_back(without.data());
  }
  return firmness;
}

}  // namespace stereoscope::fit
