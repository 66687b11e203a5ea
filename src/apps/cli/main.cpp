#include "apps/cli/commands.hpp"
#include "os/interrupt.hpp"

int main(int count, char** arguments) {
  stereoscope::survive_closed_outputs();
  return stereoscope::run_program(count, arguments);
}
