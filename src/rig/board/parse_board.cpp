#include <algorithm>

#include "base/error.hpp"
#include "base/saved_text.hpp"
#include "base/size.hpp"
#include "base/text.hpp"
#include "io/calib/syntax.hpp"
#include "os/files.hpp"
#include "rig/board/board.hpp"
#include "rig/board/dictionaries.hpp"
#include "rig/geometry/unit.hpp"

// The errors here say only what is wrong. `parse_board` and `parse_kalibr_target` add where.
namespace stereoscope {
namespace {

constexpr std::size_t most_target_bytes = 64 << 10;

struct BoardSyntax {
  std::size_t least_fields;
  std::size_t most_fields;
  int least_count;
  std::string_view example;
};

constexpr std::array<BoardSyntax, count_of<BoardKind>> board_syntaxes{{
    {3, 3, 3, "chess:9x6:25mm (inner corners, a square's side)"},
    {5, 6, 3, "charuco:11x8:30mm:22mm:4x4_50 (squares, their side, a marker's side, dictionary)"},
    {3, 4, 3, "circles:7x6:30mm (circles, their spacing) or circles:4x11:20mm:asymmetric"},
    {4, 4, 2, "aprilgrid:6x6:88mm:26.4mm (tags, their side, the gap between them)"},
}};

const BoardSyntax& syntax_of(BoardKind kind) {
  return board_syntaxes.at(static_cast<std::size_t>(kind));
}

void check_markers(const Board& board) {
  const bool tags = board.kind == BoardKind::aprilgrid;
  const double share = board.marker / board.spacing.width;
  if (tags && !(share >= 0.5 && share <= 0.96))
    throw Error("the gap must be from 5% to 100% of a tag's side");
  if (!tags && !(share >= 0.3 && share <= 0.95))
    throw Error("a marker's side must be from 30% to 95% of a square's. Give the square's first");
  const int needed = board.marker_count();
  if (needed > board.dictionary.markers) {
    throw Error("it needs {} markers, and {} has only {}", needed, board.dictionary.name,
                board.dictionary.markers);
  }
}

void check_limits(const Board& board) {
  const int least = syntax_of(board.kind).least_count;
  if (std::min(board.columns, board.rows) < least ||
      std::max(board.columns, board.rows) > most_board_count)
    throw Error("each count must be from {} to {}", least, most_board_count);
  if (board.has_markers()) check_markers(board);
  const auto [shorter, longer] = std::minmax(board.spacing.width, board.spacing.height);
  if (!(shorter >= 1e-5 && longer <= 2))
    throw Error("the spacing must be from 0.01 mm to 2 m. Check its unit");
  if (longer > 2 * shorter) throw Error("one spacing must be at most twice the other");
  if (longer != shorter && (board.kind != BoardKind::chess || board.columns == board.rows)) {
    throw Error("two spacings need a chessboard with unequal counts, to tell across from down");
  }
}

double to_board_length(std::string_view field) {
  std::string text(field);
  std::ranges::replace(text, ',', '.');
  double inches = 0;
  if (text.ends_with("in"))
    inches = parse_number<double>(text.substr(0, text.size() - 2)).value_or(0);
  if (inches > 0) return 0.0254 * inches;
  const std::optional<double> metres = parse_unit(text);
  if (!metres || std::ranges::none_of(text, is_digit))
    throw Error("'{}' is no length. Give a number and mm, cm, m or in, as 25mm", field);
  return *metres;
}

MarkerDictionary to_dictionary(std::string_view field) {
  std::string name = squash(field);
  if (name.starts_with("dict")) name.erase(0, 4);
  for (const MarkerDictionary& dictionary : marker_dictionaries) {
    if (squash(dictionary.name) == name) return dictionary;
  }
  throw Error(
      "'{}' is no dictionary. Use 4x4, 5x5, 6x6 or 7x7 with _50, _100, _250 or _1000, "
      "aruco_original, or apriltag_ with 16h5, 25h9, 36h10 or 36h11",
      field);
}

void set_tags(Board& board, double side, double gap) {
  board.marker = side;
  board.spacing = {side + gap, side + gap};
  board.dictionary = april_tags;
}

Board board_from_fields(BoardKind kind, const std::vector<std::string_view>& fields) {
  const BoardSyntax& syntax = syntax_of(kind);
  const std::optional<Size> counts = fields.size() > 1 ? parse_size(fields[1]) : std::nullopt;
  if (!counts || fields.size() < syntax.least_fields || fields.size() > syntax.most_fields)
    throw Error("write it as {}", syntax.example);
  Board board{kind, counts->width, counts->height};
  const std::vector<std::string_view> sides = split(fields[2], "x");
  if (sides.empty() || sides.size() > (kind == BoardKind::chess ? 2U : 1U))
    throw Error("write it as {}", syntax.example);
  board.spacing = {to_board_length(sides.front()), to_board_length(sides.back())};
  if (kind == BoardKind::charuco) {
    board.marker = to_board_length(fields[3]);
    board.dictionary = to_dictionary(fields[4]);
    board.other_print = fields.size() > 5;
    if (board.other_print && fields[5] != "legacy")
      throw Error("only :legacy may follow the dictionary");
  } else if (kind == BoardKind::aprilgrid) {
    // With no unit, it is Kalibr's tagSpacing.
    const std::optional<double> share = parse_real(fields[3]);
    const double side = board.spacing.width;
    set_tags(board, side, share ? *share * side : to_board_length(fields[3]));
  } else if (fields.size() > 3) {
    if (!is_one_of(fields[3], "asymmetric symmetric"))
      throw Error("write it as {}", syntax.example);
    board.asymmetric = fields[3] == "asymmetric";
  }
  check_limits(board);
  return board;
}

/// The keys of a target.yaml, at any level.
class TargetKeys {
 public:
  explicit TargetKeys(const Document& document) : document_(document) {}

  [[nodiscard]] std::string text(std::string_view key) const {
    const Entry* found = nullptr;
    for (const Entry& entry : document_.entries) {
      if (entry.path.back() != squash(key)) continue;
      if (found != nullptr && found->text != entry.text)
        throw Error("{} is given twice, with different values. Keep one", key);
      found = &entry;
    }
    if (found == nullptr) throw Error("the key {} is missing. Give Kalibr's target.yaml", key);
    return std::string(trim(found->text));
  }

  [[nodiscard]] double number(std::string_view key) const {
    if (const std::optional<double> value = parse_real(text(key))) return *value;
    throw Error("{} is '{:.40}'. Give a number with no unit; lengths are in metres", key,
                text(key));
  }

  [[nodiscard]] int count(std::string_view key) const {
    const double value = number(key);
    if (value != std::floor(value)) throw Error("{} must be a whole number", key);
    return static_cast<int>(std::clamp(value, 0.0, most_board_count + 1.0));
  }

 private:
  const Document& document_;
};

Board board_from_keys(const TargetKeys& keys) {
  const std::string type = squash(keys.text("target_type"));
  if (type == "aprilgrid") {
    Board board{BoardKind::aprilgrid, keys.count("tagCols"), keys.count("tagRows")};
    set_tags(board, keys.number("tagSize"), keys.number("tagSpacing") * keys.number("tagSize"));
    return board;
  }
  if (!is_one_of(type, "checkerboard circlegrid"))
    throw Error("target_type must be aprilgrid, checkerboard or circlegrid");
  Board board{BoardKind::chess, keys.count("targetCols"), keys.count("targetRows")};
  if (type == "checkerboard") {
    board.spacing = {keys.number("colSpacingMeters"), keys.number("rowSpacingMeters")};
    return board;
  }
  const std::string shifted = to_lower(keys.text("asymmetricGrid"));
  if (!parse_switch(shifted) && !is_one_of(shifted, "yes no"))
    throw Error("asymmetricGrid must be true or false");
  board.kind = BoardKind::circles;
  board.spacing = {keys.number("spacingMeters"), keys.number("spacingMeters")};
  board.asymmetric = parse_switch(shifted).value_or(shifted == "yes");
  return board;
}

std::optional<BoardKind> kind_named(std::string_view word) {
  if (is_one_of(word, "chessboard checkerboard")) return BoardKind::chess;
  return from_name<BoardKind>(word);
}

}  // namespace

Board parse_board_text(std::string_view text) {
  std::string spelling = to_lower(tidy_text(text));
  std::erase(spelling, ' ');
  while (replace_first(spelling, "×", "x")) continue;
  const std::vector<std::string_view> fields = split(spelling, ":");
  if (const auto kind = fields.empty() ? std::nullopt : kind_named(fields.front()))
    return board_from_fields(*kind, fields);
  throw Error(
      "it is no file and no board. Use chess:9x6:25mm, charuco:11x8:30mm:22mm:4x4_50, "
      "circles:7x6:30mm, aprilgrid:6x6:88mm:26.4mm, or Kalibr's target.yaml");
}

Board parse_kalibr_target(std::string_view content, const std::string& file) {
  if (content.size() > most_target_bytes)
    throw Error("{} is over 64 kB, so it is not Kalibr's target.yaml. Check the path.", file);
  Document document{file};
  parse_yaml_or_json(tidy_text(content), document);
  try {
    const Board board = board_from_keys(TargetKeys(document));
    check_limits(board);
    return board;
  } catch (const Error& failure) {
    throw Error("{}: {}.", file, failure.what());
  }
}

Board parse_board(std::string_view text, std::string_view option) {
  if (std::error_code ignored; std::filesystem::is_regular_file(text, ignored)) {
    const InputFile file(text);
    return parse_kalibr_target(file.read_some(0, most_target_bytes + 1), file.name());
  }
  try {
    return parse_board_text(text);
  } catch (const Error& failure) {
    throw UsageError({.option = option}, "--{} cannot be '{}': {}", option, text, failure.what());
  }
}

}  // namespace stereoscope
