#version 430 core
// Takes time and nothing else, for the pacing benchmark.
layout(local_size_x = 1) in;
layout(location = 0) uniform int rounds;
layout(std430, binding = 0) buffer Result { float value; };

void main() {
  float running = value;
  for (int i = 0; i < rounds; ++i) running = sin(running) + 0.5;
  value = running;
}
