#pragma once

#include <stereoscope/options.hpp>
#include <stop_token>

#include "capture/json.hpp"

// What commands print with --json, for the Python package. These neither print nor end the process.
namespace stereoscope {

struct Calibration;

Json check_result(const Options& options, const LogCallback& log_to, const std::stop_token& stop);
/// For stored pairs. It writes the calibration, unless that is refused.
Json calibrate_result(const Options& given, const LogCallback& log_to, const std::stop_token& stop);
/// The value of `info`'s key "calibration".
Json describe_calibration(const Calibration& calibration);

}  // namespace stereoscope
