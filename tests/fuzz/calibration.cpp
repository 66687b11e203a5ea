// Every calibration syntax, and every reader behind them.
#include "fuzzing.hpp"
#include "io/calib/read_context.hpp"
#include "io/calib/ready_tables.hpp"
#include "io/calib/syntax.hpp"

void stereoscope::fuzz(std::string_view input) {
  const Documents documents{parse_document("input", std::string(input), 1 << 20)};
  CalibrationReport report;
  if (holds_tables(documents)) {
    read_tables(documents, report);
  } else {
    read_rig({documents, {}, std::nullopt, report});
  }
}
