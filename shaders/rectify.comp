// The gl engine: unpack, demosaic and remap. A work group renders one tile.
// src/engine/gl_engine.cpp puts the version and the upper-case constants in front.

#define ROWS_PER_THREAD 8
#define THREADS (TILE_WIDTH * TILE_HEIGHT / ROWS_PER_THREAD)

layout(local_size_x = TILE_WIDTH, local_size_y = 4) in;

// As in src/engine/tile.hpp.
struct Tile {
  ivec2 corner;
  ivec2 size;
  int is_smooth;
  int is_cached;
  ivec2 padding;
};
struct ColumnCurve {
  vec4 x;
  vec4 y;
};

layout(std430, binding = 0) restrict readonly buffer Frame { uint words[]; };
layout(std430, binding = 1) restrict readonly buffer Tiles { Tile tiles[]; };
layout(std430, binding = 2) restrict readonly buffer Curves { ColumnCurve curves[]; };
#if !ALL_SMOOTH
layout(std430, binding = 3) restrict readonly buffer TableX { float table_x[]; };
layout(std430, binding = 4) restrict readonly buffer TableY { float table_y[]; };
#endif
layout(binding = 0) restrict writeonly uniform image2D picture;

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

bool in_source(ivec2 p) { return all(lessThan(uvec2(p), uvec2(source_size))); }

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

#define DEMOSAIC(AT, p)                                                           \
  demosaic(AT(0, 0), vec2(AT(-1, 0) + AT(1, 0), AT(0, -1) + AT(0, 1)),            \
           (AT(-1, -1) + AT(1, -1)) + (AT(-1, 1) + AT(1, 1)),                     \
           vec2(AT(-2, 0) + AT(2, 0), AT(0, -2) + AT(0, 2)), p)

#if CACHED

// ---- Colours from a box that is demosaiced once, into shared memory ----

shared uint sample_pairs[MOST_SAMPLES / 2];  // Two 16-bit samples each.
shared uvec2 pixels[MOST_PIXELS];            // Red and green as halves, blue as a float.

// Exact for the at most 1024 cells of a box, and cheaper than dividing.
ivec2 cell_position(int cell, int columns) {
  int row = int((float(cell) + 0.5) * (1.0 / float(columns)));
  return ivec2(cell - row * columns, row);
}

uvec2 four_samples(ivec2 p) {
#if BITS == 8 && WHITE == 255 && STRIDE % 4 == 0
  if (in_source(p) && p.x + 3 < SOURCE_WIDTH) {
    uint word = words[p.y * (STRIDE / 4) + (p.x >> 2)];
    return 257u * uvec2((word & 0xFFu) | (word & 0xFF00u) << 8, (word >> 16 & 0xFFu) | (word >> 24) << 16);
  }
#endif
  return uvec2(packUnorm2x16(vec2(sample_at(p, 0), sample_at(p + ivec2(1, 0), 0))),
               packUnorm2x16(vec2(sample_at(p + ivec2(2, 0), 0), sample_at(p + ivec2(3, 0), 0))));
}

void load_samples(Tile tile) {
  ivec2 cells = ivec2(tile.size.x / 4 + 1, tile.size.y + 2 * reach);
  for (int cell = int(gl_LocalInvocationIndex); cell < cells.x * cells.y; cell += THREADS) {
    uvec2 four = four_samples(tile.corner - reach + cell_position(cell, cells.x) * ivec2(4, 1));
    sample_pairs[2 * cell] = four.x;
    sample_pairs[2 * cell + 1] = four.y;
  }
}

// Each thread takes 2x2 pixels, whose neighbourhoods overlap and whose colours are known here.
void demosaic_box(Tile tile) {
  ivec2 cells = tile.size >> 1;
  int pitch = cells.x + reach;
  bool inside = in_source(tile.corner) && in_source(tile.corner + tile.size - 1);
  for (int cell = int(gl_LocalInvocationIndex); cell < cells.x * cells.y; cell += THREADS) {
    ivec2 quad = cell_position(cell, cells.x);
    vec2 window[18];
    for (int i = 0; i < 18; ++i) {
      window[i] = unpackUnorm2x16(sample_pairs[(2 * quad.y + i / 3) * pitch + quad.x + i % 3]);
    }
    for (int i = 0; i < 4; ++i) {
      ivec2 p = ivec2(i & 1, i >> 1);
#define IN_WINDOW(dx, dy) window[3 * (reach + p.y + dy) + ((reach + p.x + dx) >> 1)][(p.x + dx) & 1]
      vec3 colour = DEMOSAIC(IN_WINDOW, p);
      p += 2 * quad;
      if (!inside && !in_source(tile.corner + p)) colour = vec3(0);
      pixels[p.y * tile.size.x + p.x] = uvec2(packHalf2x16(colour.rg), floatBitsToUint(colour.b));
    }
  }
}

vec3 source_colour(Tile tile, ivec2 p) {
  uvec2 pixel = pixels[(p.y - tile.corner.y) * tile.size.x + p.x - tile.corner.x];
  return vec3(unpackHalf2x16(pixel.x), uintBitsToFloat(pixel.y));
}

#else

// ---- Colours straight from the frame, in full precision ----

vec3 source_colour(Tile tile, ivec2 p) {
  if (!in_source(p)) return vec3(0);
#if MOSAIC
#define IN_FRAME(dx, dy) sample_at(p + ivec2(dx, dy), 0)
  return DEMOSAIC(IN_FRAME, p);
#elif CHANNELS == 3
  return vec3(sample_at(p, 0), sample_at(p, 1), sample_at(p, 2));
#else
  return vec3(sample_at(p, 0));
#endif
}

#endif

// ---- Remap ----

float cubic(vec4 c, float t) { return c.x + t * (c.y + t * (c.z + t * c.w)); }

void render(Tile tile, ivec2 output_pixel, vec2 position) {
  vec2 corner = floor(position);
  vec2 share = position - corner;
  ivec2 p = ivec2(corner);
  vec3 upper = mix(source_colour(tile, p), source_colour(tile, p + ivec2(1, 0)), share.x);
  vec3 lower = mix(source_colour(tile, p + ivec2(0, 1)), source_colour(tile, p + 1), share.x);
  imageStore(picture, output_pixel, vec4(mix(upper, lower, share.y), 1));
}

void main() {
  uint tile_index = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  Tile tile = tiles[tile_index];
#if CACHED
  // No early return: barrier() may not follow one.
  if (tile.is_cached != 0) load_samples(tile);
  memoryBarrierShared();
  barrier();
  if (tile.is_cached != 0) demosaic_box(tile);
  memoryBarrierShared();
  barrier();
  if (tile.is_cached == 0) return;
#elif SKIP_CACHED
  if (tile.is_cached != 0) return;
#endif

  int x = int(gl_GlobalInvocationID.x);
  if (x >= OUTPUT_WIDTH) return;
  ColumnCurve curve = curves[tile_index * TILE_WIDTH + gl_LocalInvocationID.x];
  for (int i = 0; i < ROWS_PER_THREAD; ++i) {
    int row = int(gl_LocalInvocationID.y) * ROWS_PER_THREAD + i;
    int y = int(gl_WorkGroupID.y) * TILE_HEIGHT + row;
    if (OUTPUT_HEIGHT % ROWS_PER_THREAD != 0 && y >= OUTPUT_HEIGHT) return;
    if (i == 0 && y >= OUTPUT_HEIGHT) return;
    vec2 position = vec2(cubic(curve.x, float(row)), cubic(curve.y, float(row)));
    position = clamp(position, vec2(-1), vec2(source_size));
#if !ALL_SMOOTH
    int entry = y * OUTPUT_WIDTH + x;
    if (tile.is_smooth == 0) position = vec2(table_x[entry], table_y[entry]);
#endif
    render(tile, ivec2(x, y), position);
  }
}
