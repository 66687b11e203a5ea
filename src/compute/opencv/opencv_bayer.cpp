#include "compute/opencv/opencv_bayer.hpp"

#include <array>
#include <opencv2/cudaimgproc.hpp>

#include "base/error.hpp"

namespace stereoscope {

int find_demosaicing_code(Pattern mosaic, Demosaic method, cv::cuda::Stream& stream) {
  constexpr std::array<int, 4> bilinear_codes{cv::COLOR_BayerBG2RGB, cv::COLOR_BayerGB2RGB,
                                              cv::COLOR_BayerRG2RGB, cv::COLOR_BayerGR2RGB};
  constexpr std::array<int, 4> malvar_codes{
      cv::cuda::COLOR_BayerBG2RGB_MHT, cv::cuda::COLOR_BayerGB2RGB_MHT,
      cv::cuda::COLOR_BayerRG2RGB_MHT, cv::cuda::COLOR_BayerGR2RGB_MHT};
  constexpr int side = 16;

  cv::Mat1b cell(2, 2, std::uint8_t{0});
  cell(red_row(mosaic), red_column(mosaic)) = 255;
  const cv::Mat red_mosaic = cv::repeat(cell, side / 2, side / 2);
  cv::cuda::GpuMat input;
  cv::cuda::GpuMat output;
  cv::Mat result;
  input.upload(red_mosaic, stream);
  for (const int code : method == Demosaic::bilinear ? bilinear_codes : malvar_codes) {
    cv::cuda::demosaicing(input, output, code, 4, stream);
    output.download(result, stream);
    stream.waitForCompletion();
    if (result.at<cv::Vec4b>(side / 2, side / 2) == cv::Vec4b(255, 0, 0, 255)) return code;
  }
  throw Error({ErrorKind::device, "engine"},
              "this OpenCV has no {} demosaic that gets {} right. Use --engine cuda.",
              name_of(method), name_of(mosaic));
}

}  // namespace stereoscope
