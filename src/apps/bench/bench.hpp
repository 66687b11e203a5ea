#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/size.hpp"
#include "image/mode.hpp"

// docs/performance.md says what each suite measures.
namespace stereoscope::bench {

enum class Suite { latency, pacing, histogram, memory, recording, health };
constexpr Names<6> enum_names(Suite /*tag*/) {
  return {"latency", "pacing", "histogram", "memory", "recording", "health"};
}

struct Options {
  Suite suite = Suite::latency;
  std::optional<Size> size;
  std::optional<EngineKind> engine;
  std::vector<std::string> rows;  ///< Parts of the names wanted; empty for all.
  std::optional<double> seconds;
  std::uint64_t pairs = 0;  ///< In place of `seconds`, or of the memory suite's 100,000.
  double flip_ms = 0;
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
