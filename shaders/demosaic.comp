// The gl engine's first pass: unpack and demosaic. A thread takes one block of pixels.
// src/engine/gl_engine.cpp puts the version and the upper-case constants in front.

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(std430, binding = 0) restrict readonly buffer Frame { uint words[]; };
layout(binding = 0) restrict writeonly uniform image2D colours;

const ivec2 source_size = ivec2(SOURCE_WIDTH, SOURCE_HEIGHT);
const int reach = 2;

// ---- Samples ----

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

// Mirrored at the edges, from 0 (black) to 1 (white).
float sample_at(ivec2 p, int channel) {
  p = max(source_size - 1 - abs(source_size - 1 - abs(p)), 0);
  return min(float(read_sample(p.y * STRIDE, p.x * CHANNELS + channel)) * (1.0 / WHITE), 1.0);
}

// ---- Demosaic ----

// `near` and `far` each hold the sum along the row, then the sum along the column.
vec3 demosaic(float centre, vec2 near, float diagonal, vec2 far, ivec2 p) {
  float from_cross = 0.25 * (near.x + near.y);
  float from_diagonal = 0.25 * diagonal;
  vec2 from_line = 0.5 * near;
#if MALVAR
  float curvature = centre - 0.25 * (far.x + far.y);
  from_cross = clamp(from_cross + 0.5 * curvature, 0.0, 1.0);
  from_diagonal = clamp(from_diagonal + 0.75 * curvature, 0.0, 1.0);
  from_line += 0.625 * centre - 0.125 * diagonal;
  from_line = clamp(from_line - 0.125 * far + 0.0625 * far.yx, 0.0, 1.0);
#endif
  bool in_red_row = (p.y & 1) == RED_ROW;
  bool on_green = ((p.x & 1) == RED_COLUMN) != in_red_row;
  vec3 colour = on_green ? vec3(from_line.x, centre, from_line.y)
                         : vec3(centre, from_cross, from_diagonal);
  return in_red_row ? colour : colour.bgr;
}

// The block's samples, and those round it.
float window[BLOCK_HEIGHT + 2 * reach][8];

void load_window(ivec2 first) {
#if BITS == 8 && STRIDE % 4 == 0
  bool inside = all(greaterThanEqual(first, ivec2(0))) &&
                all(lessThanEqual(first + ivec2(8, window.length()), source_size));
  if (inside) {
    int shift = 8 * (first.x & 3);
    for (int y = 0; y < window.length(); ++y) {
      int word = (first.y + y) * (STRIDE / 4) + (first.x >> 2);
      uint low = words[word];
      uint high = words[word + 1];
      vec4 left = unpackUnorm4x8(low >> shift | high << 1 << (31 - shift));
      vec4 right = unpackUnorm4x8(high >> shift);
      if (WHITE != 255) {
        left = min(left * (255.0 / WHITE), 1.0);
        right = min(right * (255.0 / WHITE), 1.0);
      }
      window[y] = float[](left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w);
    }
    return;
  }
#endif
  for (int y = 0; y < window.length(); ++y) {
    for (int x = 0; x < BLOCK_WIDTH + 2 * reach; ++x) window[y][x] = sample_at(first + ivec2(x, y), 0);
  }
}

void main() {
  ivec2 corner = ivec2(gl_GlobalInvocationID.xy) * ivec2(BLOCK_WIDTH, BLOCK_HEIGHT);
  if (any(greaterThanEqual(corner, source_size))) return;
#if MOSAIC
  load_window(corner - reach);
#endif
  for (int y = 0; y < BLOCK_HEIGHT; ++y) {
    for (int x = 0; x < BLOCK_WIDTH; ++x) {
      ivec2 p = corner + ivec2(x, y);
#if MOSAIC
#define AT(dx, dy) window[reach + y + dy][reach + x + dx]
      vec3 colour = demosaic(AT(0, 0), vec2(AT(-1, 0) + AT(1, 0), AT(0, -1) + AT(0, 1)),
                             (AT(-1, -1) + AT(1, -1)) + (AT(-1, 1) + AT(1, 1)),
                             vec2(AT(-2, 0) + AT(2, 0), AT(0, -2) + AT(0, 2)), ivec2(p.x, y));
#elif CHANNELS == 3
      vec3 colour = vec3(sample_at(p, 0), sample_at(p, 1), sample_at(p, 2));
#else
      vec3 colour = vec3(sample_at(p, 0));
#endif
      // A store outside the image does nothing.
      imageStore(colours, p, vec4(colour, 1));
    }
  }
}
