#include "app/commands.hpp"

int main(int count, char** arguments) { return stereoscope::run_program(count, arguments); }
