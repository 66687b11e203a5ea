#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/output.hpp"
#include "base/error.hpp"
#include "os/new_file.hpp"
#include "rig/board/print_board.hpp"

namespace stereoscope {
namespace {

/// The smallest of A4 to A0 that holds the page, either way round. Empty if none does.
std::string paper_for(cv::Size2d page_mm) {
  constexpr std::array<double, 6> sides{210, 297, 420, 594, 841, 1189};
  for (std::size_t i = 0; i + 1 < sides.size(); ++i) {
    if (std::min(page_mm.width, page_mm.height) <= sides.at(i) &&
        std::max(page_mm.width, page_mm.height) <= sides.at(i + 1))
      return fmt::format("A{}", 4 - i);
  }
  return {};
}

}  // namespace

void run_print(const Options& options) {
  if (!options.sources.empty())
    throw UsageError({.option = "print"},
                     "--print draws a board, and takes no source. To calibrate, give --board");
  const Board board = parse_board(options.print, "print");
  if (!has_extension(options.output, ".svg .pdf"))
    throw UsageError({.option = "output"},
                     "--print writes SVG or PDF. Give -o board.svg or -o board.pdf");
  const std::string content =
      has_extension(options.output, ".pdf") ? board_as_pdf(board) : board_as_svg(board);
  NewFile(options.output, if_exists(options.overwrite)).write_whole(content);

  const cv::Size2d page = page_size(board) * 1000.0;
  const std::string paper = paper_for(page);
  if (options.json) {
    return print(to_text(Json{{"file", options.output.string()},
                              {"board", to_string(board)},
                              {"width_mm", rounded(page.width, 2)},
                              {"height_mm", rounded(page.height, 2)},
                              {"paper", paper.empty() ? Json() : Json(paper)}}));
  }
  print(fmt::format(
      "wrote {}: {:.0f} x {:.0f} mm{}\nPrint it at 100%, then check that its bar is 100 mm long.\n",
      options.output.string(), page.width, page.height,
      paper.empty() ? "" : ", for " + paper + " paper"));
}

}  // namespace stereoscope
