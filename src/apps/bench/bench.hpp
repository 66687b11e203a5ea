#pragma once

#include <cstdint>
#include <optional>
#include <stereoscope/options.hpp>
#include <string>
#include <vector>

#include "base/size.hpp"
#include "image/mode.hpp"

// docs/performance.md says what each suite measures.
namespace stereoscope::bench {

using Suite = BenchSuite;

struct Options : BenchOptions {
  std::optional<Size> size;
  std::optional<EngineKind> engine;
  std::uint64_t pairs = 0;  ///< In place of `seconds`, or of the memory suite's 100,000.
};

struct Figure {
  std::string name;
  double value = 0;
};

struct Row {
  std::string name;
  Size size;
  std::vector<Figure> figures;
};

struct Result {
  std::string device;
  std::vector<Row> rows;
};

/// Needs a display. Throws if any output is wrong.
Result run(const Options& options);

}  // namespace stereoscope::bench
