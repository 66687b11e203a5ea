#include "rig/board/print_board.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "rig/board/board_drawing.hpp"

namespace stereoscope {
namespace {

/// In millimetres from the top left.
struct Page {
  static constexpr double text_size = 2.8;

  struct Text {
    cv::Point2d start;
    std::string words;  ///< With no character that SVG or PDF would need escaped.
  };

  cv::Size2d size;
  std::vector<cv::Rect2d> boxes;
  std::vector<cv::Point2d> dots;
  double dot_radius = 0;
  std::vector<Text> texts;
};

Page lay_out_page(const Board& board) {
  constexpr double least_width = 170;
  constexpr double caption_height = 8;
  const BoardDrawing drawing = draw_board(board);
  const cv::Size2d sheet = drawing.sheet.size() * 1000.0;
  Page page{{std::max(sheet.width, least_width), sheet.height + caption_height}};
  const auto on_page = [&](cv::Point2d place) {
    return (place - drawing.sheet.tl()) * 1000 +
           cv::Point2d((page.size.width - sheet.width) / 2, 0);
  };
  for (const cv::Rect2d& box : drawing.boxes)
    page.boxes.emplace_back(on_page(box.tl()), on_page(box.br()));
  page.dot_radius = 1000 * drawing.dot_radius;
  for (int id = 0; page.dot_radius > 0 && id < board.grid().area(); ++id)
    page.dots.push_back(on_page(board.point(id)));
  page.boxes.emplace_back(8, sheet.height + 1, 100, 0.8);
  page.texts = {{{110, sheet.height + 2.4}, "The bar must be 100 mm long."},
                {{8, sheet.height + 5.4}, "--board " + to_string(board)}};
  return page;
}

/// Four Bezier curves, which stay within 0.03% of the radius.
std::string pdf_circle(cv::Point2d centre, double radius) {
  constexpr double handle = 0.55228;
  cv::Point2d from(radius, 0);
  std::string path = fmt::format("{:.4f} {:.4f} m\n", centre.x + radius, centre.y);
  for (int quarter = 0; quarter < 4; ++quarter) {
    const cv::Point2d to(-from.y, from.x);
    for (const cv::Point2d point : {from + handle * to, to + handle * from, to})
      path += fmt::format("{:.4f} {:.4f} ", centre.x + point.x, centre.y + point.y);
    path += "c\n";
    from = to;
  }
  return path;
}

/// The first object is the catalogue.
std::string pdf_file(const std::vector<std::string>& objects) {
  std::string file = "%PDF-1.6\n";
  std::string table = fmt::format("xref\n0 {}\n0000000000 65535 f \n", objects.size() + 1);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    table += fmt::format("{:010} 00000 n \n", file.size());
    file += fmt::format("{} 0 obj\n{}\nendobj\n", i + 1, objects[i]);
  }
  return fmt::format("{}{}trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file, table,
                     objects.size() + 1, file.size());
}

}  // namespace

cv::Size2d page_size(const Board& board) { return lay_out_page(board).size / 1000.0; }

// In both formats the boxes are one path, so that no hairline shows where two of them meet.
std::string board_as_svg(const Board& board) {
  const Page page = lay_out_page(board);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.4f}mm" height="{1:.4f}mm" viewBox="0 0 {0:.4f} {1:.4f}">
<rect width="100%" height="100%" fill="white"/>
<path d=")",
      page.size.width, page.size.height);
  for (const cv::Rect2d& box : page.boxes) {
    svg += fmt::format("M{0:.4f} {1:.4f}H{2:.4f}V{3:.4f}H{0:.4f}Z\n", box.x, box.y, box.br().x,
                       box.br().y);
  }
  svg += "\"/>\n";
  for (const cv::Point2d dot : page.dots)
    svg += fmt::format("<circle cx=\"{:.4f}\" cy=\"{:.4f}\" r=\"{:.4f}\"/>\n", dot.x, dot.y,
                       page.dot_radius);
  for (const auto& [start, words] : page.texts) {
    svg += fmt::format(
        "<text x=\"{:.4f}\" y=\"{:.4f}\" font-family=\"sans-serif\" font-size=\"{}\">{}</text>\n",
        start.x, start.y, Page::text_size, words);
  }
  return svg + "</svg>\n";
}

std::string board_as_pdf(const Board& board) {
  constexpr double points_in_mm = 72 / 25.4;
  constexpr double most_points = 14'400;
  const Page page = lay_out_page(board);
  const cv::Size2d size = page.size * points_in_mm;
  if (std::max(size.width, size.height) > most_points) {
    throw Error({.option = "output"},
                "this board is {:.1f} m long, and a PDF page ends at 5 m. Write an .svg file.",
                std::max(page.size.width, page.size.height) / 1000);
  }
  std::string content =
      fmt::format("{0:.8f} 0 0 -{0:.8f} 0 {1:.4f} cm\n", points_in_mm, size.height);
  for (const cv::Rect2d& box : page.boxes)
    content += fmt::format("{:.4f} {:.4f} {:.4f} {:.4f} re\n", box.x, box.y, box.width, box.height);
  for (const cv::Point2d dot : page.dots) content += pdf_circle(dot, page.dot_radius);
  content += "f\n";
  for (const auto& [start, words] : page.texts) {
    content += fmt::format("BT /F {} Tf 1 0 0 -1 {:.4f} {:.4f} Tm ({}) Tj ET\n", Page::text_size,
                           start.x, start.y, words);
  }
  return pdf_file({
      "<< /Type /Catalog /Pages 2 0 R /ViewerPreferences << /PrintScaling /None >> >>",
      "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
      fmt::format("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {:.4f} {:.4f}] /Contents 4 0 R "
                  "/Resources << /Font << /F 5 0 R >> >> >>",
                  size.width, size.height),
      fmt::format("<< /Length {} >>\nstream\n{}\nendstream", content.size(), content),
      "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
  });
}

}  // namespace stereoscope
