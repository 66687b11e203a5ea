// What Luxonis's DepthAI saves of an OAK camera's memory. Each camera is placed by another one.
#include <map>

#include "base/error.hpp"
#include "io/calib/scalars.hpp"

namespace stereoscope {
namespace {

constexpr std::string_view socket_key = "cameraData/{}/0";

using Sockets = std::map<int, Scalars>;

int socket_in(const Entry& entry) {
  return static_cast<int>(std::clamp(entry.scalar(), -1.0, 99.0));
}

/// Follows the chain of cameras to its end. Gives the socket there, and the transform to its frame.
std::pair<int, cv::Affine3d> follow_chain(const Sockets& sockets, int socket) {
  cv::Affine3d to_end = cv::Affine3d::Identity();
  const int first = socket;
  for (std::size_t step = 0; step <= sockets.size(); ++step) {
    if (!sockets.contains(socket)) return {socket, to_end};
    const Scalars& keys = sockets.at(socket);
    const int next = socket_in(keys.entry("extrinsics/toCameraSocket"));
    if (next < 0) return {socket, to_end};
    const std::vector<double> shift = keys.get_all(
        {"extrinsics/translation/x", "extrinsics/translation/y", "extrinsics/translation/z"});
    to_end = cv::Affine3d(keys.context.rotation(keys.entry("extrinsics/rotationMatrix")),
                          cv::Vec3d(shift.data())) *
             to_end;
    socket = next;
  }
  throw Error("{} leads round in a circle. Save the calibration from the camera again.",
              sockets.at(first).entry("extrinsics/toCameraSocket").where());
}

RigCamera read_oak_camera(const Scalars& keys) {
  const ReadContext& context = keys.context;
  const double type = keys.get_or_zero("cameraType");
  if (type != 0 && type != 1) {
    throw Error(
        "{} is {}, and only 0 (perspective) and 1 (fisheye) are supported. Calibrate with one of "
        "those.",
        keys.entry("cameraType").where(), type);
  }
  const LensModel model =
      context.options.lens_model.value_or(type == 1 ? LensModel::equidistant : LensModel::pinhole);
  return {.lens = {model, context.matrix(keys.entry("intrinsicMatrix")),
                   context.distortion(keys.entry("distortionCoeff"), model)},
          .size = context.size(keys.entry("width"), keys.entry("height"))};
}

}  // namespace

std::optional<StereoRig> read_depthai(const ReadContext& context) {
  const Document* document = context.only_document(
      [](const Document& candidate) { return !numbered_keys(candidate, socket_key).empty(); });
  if (document == nullptr) return std::nullopt;
  context.report.format = "DepthAI";
  Sockets sockets;
  std::vector<int> present;
  for (const int index : numbered_keys(*document, socket_key)) {
    sockets.emplace(socket_in(document->require(fmt::format(socket_key, index))),
                    Scalars{context, *document, fmt::format("cameraData/{}/1/", index)});
  }
  for (const auto& socket : sockets) present.push_back(socket.first);
  std::array usual{1, 2};
  const Entry* left = document->find("stereoRectificationData/leftCameraSocket");
  const Entry* right = document->find("stereoRectificationData/rightCameraSocket");
  if (left != nullptr && right != nullptr && socket_in(*left) >= 0)
    usual = {socket_in(*left), socket_in(*right)};

  const std::vector<int> chosen = context.choose_cameras(present, usual);
  const int end = follow_chain(sockets, chosen[0]).first;
  StereoRig rig = placed_rig(chosen, [&](int socket) {
    const auto [own_end, to_end] = follow_chain(sockets, socket);
    if (own_end != end) {
      throw Error({.option = "cameras"},
                  "{} does not link socket {} to socket {}. Give --cameras two that were "
                  "calibrated together.",
                  document->file, chosen[0], socket);
    }
    return PlacedCamera{read_oak_camera(sockets.at(socket)), to_end};
  });
  rig.unit = 0.01;
  return rig;
}

}  // namespace stereoscope
