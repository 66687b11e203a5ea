#include <new>

#include "app/commands.hpp"
#include "app/interrupt.hpp"
#include "core/error.hpp"
#include "core/log.hpp"

namespace stereoscope {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

void run(const Options& options) {
  switch (options.command) {
    case Command::view: return run_view(options, stop_on_interrupt());
    case Command::export_pairs: return run_export(options, stop_on_interrupt());
    case Command::record: return run_record(options, stop_on_interrupt());
    case Command::histogram: return run_histogram(options, stop_on_interrupt());
    case Command::maps: return run_maps(options);
    case Command::info: return run_info(options);
    case Command::list: return run_list(options);
    case Command::bench: return run_bench(options);
  }
}

int fail(std::string_view message, int status) {
  log::write(log::Level::error, message);
  return status;
}

int run_and_report(int count, const char* const* arguments) {
  try {
    if (const std::optional<Options> options = parse_command_line(count, arguments)) run(*options);
    return 0;
  } catch (const UsageError& failure) {
    const std::string message = failure.what();
    return fail(message + (message.ends_with('.') ? "" : ".") + " See `stereoscope --help`.",
                exit_usage);
  } catch (const std::bad_alloc&) {
    return fail("out of memory. Close other programs, or use smaller frames.", exit_failure);
  } catch (const std::exception& failure) {
    return fail(failure.what(), exit_failure);
  }
}

}  // namespace
}  // namespace stereoscope

int main(int count, char** arguments) { return stereoscope::run_and_report(count, arguments); }
