// --board's text and Kalibr's target.yaml, and the boards that are printed from them.
#include <nlohmann/json.hpp>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgcodecs.hpp>

#include "rig/board/markers.hpp"
#include "support/boards.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

TEST(BoardSpec, ReadsEachKindAsPeopleTypeIt) {
  for (const auto& [typed, plain] : std::vector<std::pair<std::string, std::string>>{
           {"chess:9x6:25mm", "chess:9x6:25mm"},
           {" Checkerboard : 9 × 6 : 2,5 cm", "chess:9x6:25mm"},
           {"chess:9X6:1in", "chess:9x6:25.4mm"},
           {"chess:9x6:25mmx0.03m", "chess:9x6:25mmx30mm"},
           {"charuco:31x16:49.33mm:38.46mm:DICT_4X4_250", "charuco:31x16:49.33mm:38.46mm:4x4_250"},
           {"charuco:5x4:3cm:2cm:aruco_original:legacy",
            "charuco:5x4:30mm:20mm:aruco_original:legacy"},
           {"circles:7x6:30mm:symmetric", "circles:7x6:30mm"},
           {"circles:4x11:20mm:asymmetric", "circles:4x11:20mm:asymmetric"},
           {"aprilgrid:6x6:88mm:0.3", "aprilgrid:6x6:88mm:26.4mm"}}) {
    EXPECT_EQ(to_string(parse_board(typed)), plain);
    EXPECT_EQ(to_string(parse_board(plain)), plain);
  }
}

TEST(BoardSpec, RefusesWithTheCause) {
  for (const auto& [typed, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "no file and no board"},
           {"absent.yaml", "no file and no board"},
           {"chess:9x6", "write it as chess:9x6:25mm"},
           {"chess:9x6:25", "'25' is no length"},
           {"chess:9x6:mm", "no length"},
           {"chess:9x6:25m", "Check its unit"},
           {"chess:2x6:25mm", "from 3 to 100"},
           {"chess:2000000000x2000000000:25mm", "from 3 to 100"},
           {"chess:6x6:25mmx30mm", "across from down"},
           {"charuco:11x8:22mm:30mm:4x4_50", "the square's first"},
           {"charuco:31x16:30mm:22mm:4x4_50", "needs 248 markers"},
           {"charuco:11x8:30mm:22mm:4x4", "no dictionary"},
           {"circles:7x6:30mm:skewed", "asymmetric"},
           {"aprilgrid:6x6:88mm:26.4", "the gap"},
           {"aprilgrid:6x6:88mm:nan", "--board cannot be"}}) {
    EXPECT_THAT(error_of([&, &text = typed] { parse_board(text); }), HasSubstr(words)) << typed;
  }
}

TEST(BoardSpec, ReadsKalibrsTargets) {
  Folder folder;
  const auto read = [&](const std::string& text) {
    return to_string(parse_board(folder.write("target.yaml", text)));
  };
  const std::string tags =
      "target_type: 'aprilgrid' #gridtype\ntagCols: 7\ntagRows: 5\ntagSize: 0.088 "
      "#[m]\ntagSpacing: 0.3\n";
  EXPECT_EQ(read(tags), "aprilgrid:7x5:88mm:26.4mm");
  EXPECT_EQ(read("\xEF\xBB\xBF%YAML:1.0\r\n" + replaced(tags, "0.088", "0,088")), read(tags));
  EXPECT_EQ(read("target_type: checkerboard\ntargetCols: 6\ntargetRows: 7\nrowSpacingMeters: 0.06\n"
                 "colSpacingMeters: 0.05\n"),
            "chess:6x7:50mmx60mm");
  EXPECT_EQ(read("target_type: circlegrid\ntargetCols: 4\ntargetRows: 11\nspacingMeters: 0.02\n"
                 "asymmetricGrid: True\n"),
            "circles:4x11:20mm:asymmetric");
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {replaced(tags, "tagRows", "rows"), "tagRows is missing"},
           {tags + "tagCols: 6\n", "given twice"},
           {replaced(tags, "0.088", "88"), "Check its unit"},
           {replaced(tags, "0.088", "88mm"), "in metres"},
           {replaced(tags, "7", "6.5"), "whole number"},
           {replaced(tags, "aprilgrid", "charuco"), "target_type must be"},
           {std::string(70'000, '#'), "over 64 kB"}}) {
    EXPECT_THAT(error_of([&, &content = text] { read(content); }),
                AllOf(HasSubstr("target.yaml"), HasSubstr(words)));
  }
}

TEST(BoardSpec, ASymmetryIsATurnOfThePoints) {
  for (const auto& [text, count] : {std::pair{"chess:9x6:25mm", 2},
                                    {"chess:5x5:25mm", 4},
                                    {"circles:4x10:20mm:asymmetric", 2},
                                    {"circles:4x11:20mm:asymmetric", 1},
                                    {"aprilgrid:3x3:88mm:0.3", 1}}) {
    const Board board = parse_board(text);
    EXPECT_EQ(board.symmetries().size(), count) << text;
    const int last = board.grid().area() - 1;
    for (const std::vector<int>& turn : board.symmetries()) {
      for (int id = 0; id <= last; ++id) {
        const cv::Point2d step = board.point(turn[id]) - board.point(turn[0]);
        const cv::Point2d diagonal = board.point(turn[last]) - board.point(turn[0]);
        EXPECT_NEAR(step.dot(diagonal), board.point(id).dot(board.point(last)), 1e-12) << text;
        EXPECT_NEAR(step.cross(diagonal), board.point(id).cross(board.point(last)), 1e-12) << text;
      }
    }
  }
}

TEST(BoardPrint, TagZeroIsAsKalibrPrintsIt) {
  const Board board = parse_board("aprilgrid:3x2:88mm:0.3");
  SKIP_FOR(finder_problem(board));
  const cv::Mat1b bits = april_tag_bits(1).at(0);
  ASSERT_EQ(bits.size(), cv::Size(10, 10));
  std::uint64_t code = 0;
  for (const std::uint8_t bit : cv::Mat1b(bits(cv::Rect(2, 2, 6, 6)))) code = 2 * code + bit;
  EXPECT_EQ(code, 0xd5d628584);  // The published code, read from the top left.
  EXPECT_EQ(board.marker_cell(0), cv::Point(0, 2));
}

class PrintedBoard : public testing::TestWithParam<std::pair<const char*, const char*>>,
                     public Folder {};

TEST_P(PrintedBoard, IsFoundAtTrueSizeAfterAnotherProgramDrawsIt) {
  const auto& [text, name] = GetParam();
  const Board board = parse_board(text);
  const bool pdf = std::string_view(name).ends_with(".pdf");
  SKIP_FOR(finder_problem(board));
  const std::string tool = pdf ? "pdftoppm" : "rsvg-convert";
  SKIP_FOR(run({"env", tool, "-v"}).status == 0 ? "" : tool + " is not installed");
  const nlohmann::json page =
      result_of(run_stereoscope({"calibrate", "--print", text, "-o", path(name), "--json"}));
  constexpr double pixels_in_mm = 5;
  ASSERT_EQ(pdf ? run({tool, "-r", "127", "-png", "-singlefile", path(name), path("page")}).status
                : run({tool, "-d", "127", "-p", "127", "-o", path("page.png"), path(name)}).status,
            0);
  const cv::Mat1b picture = cv::imread(path("page.png"), cv::IMREAD_GRAYSCALE);
  EXPECT_NEAR(picture.cols, pixels_in_mm * page.at("width_mm").get<double>(), 1.1);
  const std::optional<Sighting> seen = find_board(board, picture);
  ASSERT_TRUE(seen);
  ASSERT_EQ(seen->ids.size(), board.grid().area());
  for (const int id : seen->ids)
    EXPECT_LT(
        cv::norm((seen->pixels[id] - seen->pixels[0]) / pixels_in_mm - 1000 * board.point(id)),
        0.25)
        << id;
  const cv::Mat bar_row = picture.row(picture.rows - 33).colRange(0, 545);
  EXPECT_NEAR(cv::countNonZero(bar_row < 128), 100 * pixels_in_mm, 2);
}

INSTANTIATE_TEST_SUITE_P(Each, PrintedBoard,
                         testing::Values(std::pair{"chess:9x6:25mm", "a.svg"},
                                         std::pair{"chess:5x4:20mmx24mm", "a.pdf"},
                                         std::pair{"charuco:7x4:30mm:22mm:5x5_50", "a.pdf"},
                                         std::pair{"charuco:6x4:30mm:22mm:4x4_50:legacy", "a.svg"},
                                         std::pair{"circles:5x4:25mm", "a.svg"},
                                         std::pair{"circles:4x7:15mm:asymmetric", "a.pdf"},
                                         std::pair{"aprilgrid:4x3:30mm:0.3", "a.svg"}));

TEST(BoardPrint, RefusesWhatItCannotDoAndKeepsAFile) {
  Folder folder;
  const auto print = [&](const std::string& board, const std::string& name) {
    return run_stereoscope({"calibrate", "--print", board, "-o", folder.path(name)});
  };
  EXPECT_THAT(print("chess:9x6:25mm", "a.pdf").out, HasSubstr("for A4 paper"));
  const std::string first = read_file(folder.path("a.pdf"));
  EXPECT_THAT(print("chess:7x5:25mm", "a.pdf").err, HasSubstr("--overwrite"));
  EXPECT_EQ(read_file(folder.path("a.pdf")), first);
  EXPECT_THAT(print("chess:9x6:25mm", "a.png").err, HasSubstr("SVG or PDF"));
  EXPECT_THAT(print("chess:9x6:1m", "b.pdf").err, HasSubstr("ends at 5 m"));
  EXPECT_THAT(print("chess:9x6", "b.pdf").err, HasSubstr("--print cannot be"));
}

}  // namespace
}  // namespace stereoscope::test
