#include "image/pixel_format.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace stereoscope {
namespace {

struct FourccRow {
  int bits;
  Packing packing;
  Names<5> codes;  ///< In the order of `Pattern`.
};

constexpr std::array<FourccRow, 7> fourccs{{
    {8, Packing::none, {"RGGB", "GRBG", "GBRG", "BA81", "GREY"}},
    {10, Packing::none, {"RG10", "BA10", "GB10", "BG10", "Y10"}},
    {10, Packing::mipi, {"pRAA", "pgAA", "pGAA", "pBAA", "Y10P"}},
    {12, Packing::none, {"RG12", "BA12", "GB12", "BG12", "Y12"}},
    {12, Packing::mipi, {"pRCC", "pgCC", "pGCC", "pBCC", "Y12P"}},
    {14, Packing::none, {"RG14", "GR14", "GB14", "BG14", "Y14"}},
    {16, Packing::none, {"RG16", "GR16", "GB16", "BYR2", "Y16"}},
}};

/// A family of names: a stem for the pattern, the bits, then an ending for the packing.
struct Family {
  Names<5> stems;
  std::array<std::pair<std::string_view, Packing>, 2> endings;
};

constexpr std::array<Family, 3> families{{
    {{"bayerrg", "bayergr", "bayergb", "bayerbg", "mono"},
     {{{"p", Packing::pfnc}, {"packed", Packing::gige}}}},
    {{"srggb", "sgrbg", "sgbrg", "sbggr", "y"}, {{{"p", Packing::mipi}, {"csi2p", Packing::mipi}}}},
    {{"bayerrggb", "bayergrbg", "bayergbrg", "bayerbggr", "mono"}, {}},
}};

std::optional<PixelFormat> in_family(std::string_view name, const Family& family,
                                     std::size_t pattern) {
  if (!name.starts_with(family.stems.at(pattern))) return std::nullopt;
  name.remove_prefix(family.stems.at(pattern).size());
  const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
  const int bits = parse_number<int>(name.substr(0, digits)).value_or(0);
  if (bits < 8 || bits > 16 || bits % 2 != 0) return std::nullopt;
  PixelFormat format{static_cast<Pattern>(pattern), bits};
  if (digits == name.size()) return format;
  for (const auto& [ending, packing] : family.endings) {
    format.packing = packing;
    if (name.substr(digits) == ending && (bits == 10 || bits == 12)) return format;
  }
  return std::nullopt;
}

}  // namespace

std::optional<PixelFormat> pixel_format_named(std::string_view name) {
  name = trim(name);
  for (const FourccRow& row : fourccs) {
    const auto* code = std::ranges::find(row.codes, name);
    if (code != row.codes.end()) {
      return PixelFormat{static_cast<Pattern>(code - row.codes.begin()), row.bits, row.packing};
    }
  }
  std::string word = squash(name);
  if (constexpr std::string_view prefix = "v4l2pixfmt"; word.starts_with(prefix))
    word.erase(0, prefix.size());
  if (word == "grey") return PixelFormat{};
  if (word == "y16be") return PixelFormat{Pattern::mono, 16, Packing::big_endian};
  if (word == "rgb8" || word == "rgb3" || word == "rgb24" || word == "rgb8packed")
    return PixelFormat{Pattern::rgb};
  for (const Family& family : families) {
    for (std::size_t pattern = 0; pattern < family.stems.size(); ++pattern) {
      if (const auto format = in_family(word, family, pattern)) return format;
    }
  }
  return std::nullopt;
}

}  // namespace stereoscope
