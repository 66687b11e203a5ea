#include "apps/cli/output.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/error.hpp"
#include "os/interrupt.hpp"

namespace stereoscope {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    if (errno == EPIPE) throw ReportedError();  // The reader has had enough, as `head` has.
    throw Error("cannot write to standard output: {}.", std::generic_category().message(errno));
  }
}

}  // namespace stereoscope
