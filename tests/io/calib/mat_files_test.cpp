// MATLAB's level 5 format, from files that are built here byte by byte.
#include <fmt/format.h>

#include "base/optional_parts.hpp"
#include "support/small_rig.hpp"

namespace stereoscope::test {
namespace {

class MatFiles : public Calibrating {};

std::string mat_element(std::uint32_t type, std::string data) {
  const std::array tag{type, static_cast<std::uint32_t>(data.size())};
  data.resize((data.size() + 7) / 8 * 8);
  return std::string(reinterpret_cast<const char*>(tag.data()), sizeof tag) + data;
}

std::string mat_array(char kind, const std::string& name, std::array<int, 2> sides,
                      const std::string& content) {
  return mat_element(
      14, mat_element(6, kind + std::string(7, '\0')) +
              mat_element(5, {reinterpret_cast<const char*>(sides.data()), sizeof sides}) +
              mat_element(1, name) + content);
}

std::string mat_matrix(const std::string& name, const std::string& value) {
  const cv::Mat columns = rig_values().at(value).t();
  return mat_array(6, name, {columns.cols, columns.rows},
                   mat_element(9, {columns.ptr<char>(), columns.total() * sizeof(double)}));
}

std::string mat_file(const std::string& variables, char version = 1) {
  return fmt::format("{:124}", "MATLAB 5.0 MAT-file") + '\0' + version + "IM" + variables;
}

TEST_F(MatFiles, AreReadOrTheLineThatExportsThemIsGiven) {
  const auto load_mat = [&](const std::string& content) {
    return load_calibration({.calib = {write("rig.mat", content)}}, {{80, 60}, {80, 60}});
  };
  const auto refusal_of = [&](const std::string& content) {
    return error_of([&] { load_mat(content); });
  };
  const std::string whole =
      mat_file(mat_array(1, "K", {1, 2}, mat_matrix("", "K1") + mat_matrix("", "K2")) +
               mat_matrix("D0", "D1") + mat_matrix("D1", "D2") + mat_matrix("R", "HR") +
               mat_matrix("T", "HT"));
  if (!why_missing(OptionalPart::matio).empty()) {
    EXPECT_THAT(refusal_of(whole), HasSubstr("libmatio-dev"));
    return;
  }
  EXPECT_LT(distance(load_mat(whole).tables, small_rig().opencv_tables()), same_maps);
  EXPECT_THAT(refusal_of(whole.substr(0, 300)), HasSubstr("damaged"));
  EXPECT_THAT(refusal_of(mat_file(mat_array(1, "c", {1 << 30, 1 << 30}, ""))),
              HasSubstr("damaged"));
  std::string nested;
  for (int level = 0; level < 100; ++level) nested = mat_array(1, "c", {1, 1}, nested);
  EXPECT_THAT(refusal_of(mat_file(nested)), HasSubstr("nests"));
  const std::string object = mat_element(
      14, mat_element(6, '\21' + std::string(7, '\0')) + mat_element(1, "stereoParams") +
              mat_element(1, "MCOS") + mat_element(1, "stereoParameters") + mat_matrix("", "HT"));
  EXPECT_THAT(refusal_of(mat_file(object)), HasSubstr("stereoParametersToOpenCV"));
  EXPECT_THAT(refusal_of(mat_file("", 2)), HasSubstr("'-v7'"));
}

}  // namespace
}  // namespace stereoscope::test
