#include "apps/cli/commands.hpp"
#include "base/vectors.hpp"
#include "os/program.hpp"

int main(int count, char** arguments) {
  using namespace stereoscope;
  prepare_standard_streams();
  const std::vector<std::string> words = program_arguments(count, arguments);
  const auto pointers = transformed(words, [](const std::string& word) { return word.c_str(); });
  return run_program(static_cast<int>(pointers.size()), pointers.data());
}
