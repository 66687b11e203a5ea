#include "rig/geometry/rectified_rig.hpp"

#include "rig/geometry/given_rectification.hpp"
#include "rig/geometry/rectify.hpp"

namespace stereoscope {

Size RectifiedRig::view_size(std::size_t eye) const {
  const std::size_t shown = one_view ? 0 : eye;
  const RigCamera& camera = rig.cameras.at(shown);
  return fits.at(shown).view_size(camera.rectification->size.value_or(*camera.size));
}

cv::Matx34d RectifiedRig::projection(std::size_t eye) const {
  return fits.at(one_view ? 0 : eye).to_frame() * rig.cameras.at(eye).rectification->projection;
}

RigCamera RectifiedRig::as_used(std::size_t eye) const {
  RigCamera camera = rig.cameras.at(eye);
  camera.lens.matrix = fits.at(eye).to_frame() * camera.lens.matrix;
  camera.size.reset();
  camera.rectification = {camera.rectification->rotation, projection(eye), view_size(eye)};
  return camera;
}

RemapTable RectifiedRig::table(std::size_t eye) const {
  const RigCamera camera = as_used(eye);
  return make_table(camera.lens, *camera.rectification, view_size(eye));
}

cv::Vec3d RectifiedRig::baseline() const {
  if (rig.left_to_right)
    return rig.cameras.at(0).rectification->rotation * rig.left_to_right->inv().translation();
  const cv::Vec2d offset = baseline_in(rig.cameras.at(0).rectification->projection,
                                       rig.cameras.at(1).rectification->projection);
  return {offset[0], offset[1], 0};
}

RectifiedRig RectifiedRig::turned(const std::array<cv::Matx33d, 2>& turns) const {
  RectifiedRig result = *this;
  cv::Matx33d& left = result.rig.cameras.at(0).rectification->rotation;
  cv::Matx33d& right = result.rig.cameras.at(1).rectification->rotation;
  // The rectified views stand to each other as before; it is the cameras that have moved.
  const cv::Matx33d between_views =
      rig.left_to_right ? right * rig.left_to_right->rotation() * left.t() : cv::Matx33d::eye();
  left = turns[0] * left;
  right = turns[1] * right;
  result.rig.left_to_right =
      cv::Affine3d(right.t() * between_views * left, -(right.t() * between_views * baseline()));
  return result;
}

}  // namespace stereoscope
