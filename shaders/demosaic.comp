// Unpacks, demosaics and grades a frame. It follows samples.glsl. A thread takes one block of pixels.

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 0) restrict writeonly uniform image2D colours;

const int reach = 2;

// Mirrored at the edges.
float sample_at(ivec2 p, int channel) {
  return sample_inside(max(source_size - 1 - abs(source_size - 1 - abs(p)), 0), channel);
}

#if GRADED

layout(location = 2) uniform vec4 curve;  // As in src/compute/maths/tone.hpp: toe, slope, lift, exponent.
layout(location = 3) uniform mat3 matrix;

vec3 tone(vec3 colour) {
  vec3 light = clamp(matrix * colour, 0.0, 1.0);
  vec3 curved = (1.0 + curve.z) * pow(light, vec3(curve.w)) - curve.z;
  return mix(curved, curve.y * light, lessThanEqual(light, vec3(curve.x)));
}

#else

vec3 tone(vec3 colour) { return colour; }

#endif

#if DIRECTIONAL

layout(std430, binding = 5) restrict readonly buffer Differences { float differences[]; };

float difference(ivec2 p) {
  return differences[(p.y + DIFFERENCE_MARGIN) * DIFFERENCE_PITCH + p.x + DIFFERENCE_MARGIN];
}

// The colour of the site at `p`, for a pixel near it that has this green.
float carried(ivec2 p, float green) {
#if BEST
  float own = sample_at(p, 0);
  return own + difference(p + ivec2(1, 0)) * (green - own - difference(p));
#else
  return green - difference(p);
#endif
}

float between(ivec2 p, ivec2 step, float green) { return 0.5 * (carried(p - step, green) + carried(p + step, green)); }

vec3 demosaic(ivec2 p) {
  bool in_red_row = (p.y & 1) == RED_ROW;
  vec3 colour = vec3(sample_at(p, 0));
  if (((p.x & 1) == RED_COLUMN) != in_red_row) {
    colour.rb = vec2(between(p, ivec2(1, 0), colour.g), between(p, ivec2(0, 1), colour.g));
  } else {
    colour.g += difference(p);
    colour.b = 0.5 * (between(p, ivec2(1, 1), colour.g) + between(p, ivec2(1, -1), colour.g));
  }
  return clamp(in_red_row ? colour : colour.bgr, 0.0, 1.0);
}

#endif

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
#if GRADED || WHITE != 255
      vec2 in_turn = (first.x & 1) == 0 ? row_scales(y) : row_scales(y).yx;
      left = NORMALISE(255.0 * left, in_turn.xyxy);
      right = NORMALISE(255.0 * right, in_turn.xyxy);
#endif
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
#if MOSAIC && !DIRECTIONAL
  load_window(corner - reach);
#endif
  for (int y = 0; y < BLOCK_HEIGHT; ++y) {
    for (int x = 0; x < BLOCK_WIDTH; ++x) {
      ivec2 p = corner + ivec2(x, y);
#if DIRECTIONAL
      vec3 colour = demosaic(p);
#elif MOSAIC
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
      imageStore(colours, p, vec4(tone(colour), 1));
    }
  }
}
