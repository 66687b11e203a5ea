#include "app/commands.hpp"
#include "app/interrupt.hpp"

int main(int count, char** arguments) {
  stereoscope::survive_closed_outputs();
  return stereoscope::run_program(count, arguments);
}
