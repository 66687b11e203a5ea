// The gl engine's last pass: remap. A work group renders one tile.
// src/compute/gl/gl_engine.cpp puts the version and the upper-case constants in front.

layout(local_size_x = TILE_WIDTH, local_size_y = 4) in;

#define ROWS_PER_THREAD (TILE_HEIGHT / 4)

// As in src/compute/maths/tile.hpp.
struct Tile {
  ivec4 box;
  int is_smooth;
};
struct ColumnCurve {
  vec4 x;
  vec4 y;
};

layout(std430, binding = 1) restrict readonly buffer Curves { ColumnCurve curves[]; };
#if !ALL_SMOOTH
layout(std430, binding = 2) restrict readonly buffer Tiles { Tile tiles[]; };
layout(std430, binding = 3) restrict readonly buffer TableX { float table_x[]; };
layout(std430, binding = 4) restrict readonly buffer TableY { float table_y[]; };
#endif
layout(binding = 0) uniform sampler2D colours;  // Black beyond its edges.
layout(binding = 0) restrict writeonly uniform image2D picture;

const vec2 source_size = vec2(SOURCE_WIDTH, SOURCE_HEIGHT);

#if DEPTH == 8

vec3 colour_at(vec2 position) { return textureLod(colours, (position + 0.5) / source_size, 0).rgb; }

#else

// A texture unit's weights have only 8 bits.
vec3 pixel_at(vec2 p) {
  return all(lessThan(uvec2(ivec2(p)), uvec2(source_size))) ? texelFetch(colours, ivec2(p), 0).rgb : vec3(0);
}

vec3 colour_at(vec2 position) {
  vec2 p = floor(position);
  vec2 share = position - p;
  return mix(mix(pixel_at(p), pixel_at(p + vec2(1, 0)), share.x),
             mix(pixel_at(p + vec2(0, 1)), pixel_at(p + 1), share.x), share.y);
}

#endif

float cubic(vec4 c, float t) { return c.x + t * (c.y + t * (c.z + t * c.w)); }

void main() {
  int x = int(gl_GlobalInvocationID.x);
  if (x >= OUTPUT_WIDTH) return;
  uint tile = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  ColumnCurve curve = curves[tile * TILE_WIDTH + gl_LocalInvocationID.x];
  int first_row = int(gl_LocalInvocationID.y) * ROWS_PER_THREAD;
  int top = int(gl_WorkGroupID.y) * TILE_HEIGHT + first_row;

  // All the reads come first, so that their latencies overlap.
  vec3 column[ROWS_PER_THREAD];
  for (int i = 0; i < ROWS_PER_THREAD; ++i) {
    float row = float(first_row + i);
    vec2 position = vec2(cubic(curve.x, row), cubic(curve.y, row));
#if !ALL_SMOOTH
    int entry = min(top + i, OUTPUT_HEIGHT - 1) * OUTPUT_WIDTH + x;
    if (tiles[tile].is_smooth == 0) position = vec2(table_x[entry], table_y[entry]);
#endif
    column[i] = colour_at(clamp(position, vec2(-1), source_size));
  }
  // A store outside the image does nothing.
  for (int i = 0; i < ROWS_PER_THREAD; ++i) imageStore(picture, ivec2(x, top + i), vec4(column[i], 1));
}
