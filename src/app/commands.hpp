#pragma once

#include <stop_token>

#include "app/options.hpp"

// One file each. They throw on failure, and end early when `stop` is requested.
namespace stereoscope {

void run_view(const Options& options, const std::stop_token& stop);
void run_export(const Options& options, const std::stop_token& stop);
void run_histogram(const Options& options, const std::stop_token& stop);
/// Whether it found anything wrong.
bool run_check(const Options& options, const std::stop_token& stop);
void run_maps(const Options& options);
void run_info(const Options& options);
void run_list(const Options& options);
void run_bench(const Options& options);

}  // namespace stereoscope
