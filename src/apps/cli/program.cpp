#include <new>

#include "apps/cli/command_line.hpp"
#include "apps/cli/commands.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "os/interrupt.hpp"

namespace stereoscope {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

/// Gives the exit status.
int run(Command command, const Options& options) {
  switch (command) {
    case Command::view: run_view(options, stop_on_interrupt()); break;
    case Command::export_pairs: run_export(options, stop_on_interrupt()); break;
    case Command::depth: run_depth(options, stop_on_interrupt()); break;
    case Command::publish: run_publish(options, stop_on_interrupt()); break;
    case Command::record: run_record(options, stop_on_interrupt()); break;
    case Command::histogram: run_histogram(options, stop_on_interrupt()); break;
    case Command::check: return run_check(options, stop_on_interrupt());
    case Command::calibrate: return run_calibrate(options, stop_on_interrupt());
    case Command::maps: run_maps(options); break;
    case Command::info: run_info(options); break;
    case Command::list: run_list(options); break;
    case Command::bench: run_bench(options); break;
  }
  return 0;
}

int fail(std::string_view message, int status) {
  log::write(log::Level::error, message);
  return status;
}

}  // namespace

int run_program(int count, const char* const* arguments) {
  try {
    const std::optional<Invocation> line = parse_command_line(count, arguments);
    return line ? run(line->command, line->options) : 0;
  } catch (const ReportedError&) {
    return exit_failure;
  } catch (const Exception& failure) {
    if (failure.kind() != ErrorKind::usage) return fail(failure.what(), exit_failure);
    const std::string message = failure.what();
    const bool ended = message.ends_with('.') || message.ends_with('?');
    return fail(fmt::format("{}{} See `{}`.", message, ended ? "" : ".",
                            help_command_for(count, arguments)),
                exit_usage);
  } catch (const std::bad_alloc&) {
    return fail("out of memory. Close other programs, or use smaller frames.", exit_failure);
  } catch (const std::exception& failure) {
    return fail(failure.what(), exit_failure);
  }
}

}  // namespace stereoscope
