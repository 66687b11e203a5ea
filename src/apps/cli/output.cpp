#include "apps/cli/output.hpp"

#include <system_error>

#include "base/error.hpp"
#include "os/interrupt.hpp"
#include "os/standard_output.hpp"

namespace stereoscope {

void print(std::string_view text) {
  const std::error_code error = print_to_standard_output(text);
  // The reader has had enough, as `head` has.
  if (error == std::errc::broken_pipe) throw ReportedError();
  if (error) throw Error("cannot write to standard output: {}.", error.message());
}

}  // namespace stereoscope
