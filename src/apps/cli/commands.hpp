#pragma once

#include <stop_token>

#include "capture/options/options.hpp"

// One file each. They throw on failure, and end early when `stop` is requested.
namespace stereoscope {

inline constexpr int exit_findings = 3;
inline constexpr int exit_inconclusive = 4;

/// The whole program: it logs a failure, and gives the exit status.
int run_program(int count, const char* const* arguments);

void run_view(const Options& options, const std::stop_token& stop);
void run_export(const Options& given, const std::stop_token& stop);
void run_depth(const Options& given, const std::stop_token& stop);
void run_publish(const Options& given, const std::stop_token& stop);
void run_record(const Options& given, const std::stop_token& stop);
void run_histogram(const Options& options, const std::stop_token& stop);
/// Gives the exit status: 0, `exit_findings` or `exit_inconclusive`.
int run_check(const Options& options, const std::stop_token& stop);
/// Gives the exit status: 0, or `exit_findings` if the calibration is refused.
int run_calibrate(const Options& given, const std::stop_token& stop);
/// `calibrate --print`.
void run_print(const Options& options);
void run_maps(const Options& options);
void run_info(const Options& options);
void run_list(const Options& options);
void run_bench(const Options& options);

}  // namespace stereoscope
