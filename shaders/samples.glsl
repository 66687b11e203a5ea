// Reads a raw frame, for the gl engine's passes.
// src/compute/gl/gl_engine.cpp puts the version and the upper-case constants in front.

layout(std430, binding = 0) restrict readonly buffer Frame { uint words[]; };

#if GRADED
layout(location = 0) uniform vec3 scales;
layout(location = 1) uniform vec2 levels;  // Black, and the last sample that is not clipped.
#else
const vec3 scales = vec3(1.0 / WHITE);
const vec2 levels = vec2(0, WHITE - 1);
#endif

const ivec2 source_size = ivec2(SOURCE_WIDTH, SOURCE_HEIGHT);

uint byte_at(int offset) { return bitfieldExtract(words[offset >> 2], 8 * (offset & 3), 8); }

uint read_sample(int row, int index) {
#if BITS == 8
  return byte_at(row + index);
#elif PFNC
  int first = row + ((index * BITS) >> 3);
  return bitfieldExtract(byte_at(first) | byte_at(first + 1) << 8, (index * BITS) & 7, BITS);
#elif MIPI && BITS == 10
  int group = row + (index >> 2) * 5;
  return byte_at(group + (index & 3)) << 2 | bitfieldExtract(byte_at(group + 4), 2 * (index & 3), 2);
#elif MIPI || GIGE
  int group = row + (index >> 1) * 3;
  uint high = byte_at(group + (index & 1) * (1 + GIGE));
  return high << (BITS - 8) | bitfieldExtract(byte_at(group + 2 - GIGE), 4 * (index & 1), BITS - 8);
#else
  uint low = byte_at(row + 2 * index + BIG_ENDIAN);
  uint high = byte_at(row + 2 * index + 1 - BIG_ENDIAN);
  return (low | high << 8) >> (MSB * (16 - BITS));
#endif
}

// Of a row's even columns, then its odd ones.
vec2 row_scales(int y) {
  vec2 from_red_column = (y & 1) == RED_ROW ? scales.rg : scales.gb;
  return RED_COLUMN == 0 ? from_red_column : from_red_column.yx;
}

// From 0 (black) to 1 (white). A clipped sample is white whatever its gain.
#define NORMALISE(value, scale) max(clamp((value - levels.x) * scale, 0.0, 1.0), step(levels.y + 0.5, value))

float sample_inside(ivec2 p, int channel) {
  float scale = CHANNELS == 3 ? scales[channel] : (p.x & 1) == 0 ? row_scales(p.y).x : row_scales(p.y).y;
  float value = float(read_sample(p.y * STRIDE, p.x * CHANNELS + channel));
  return GRADED == 1 ? NORMALISE(value, scale) : min(value * scale, 1.0);
}
