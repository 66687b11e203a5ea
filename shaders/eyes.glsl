// Draws one eye, or mixes both. src/apps/viewer/painter.cpp puts the version and the upper-case constants
// in front. Positions are in pixels from the top left.

uniform sampler2D first;
uniform sampler2D second;
uniform vec4 to_picture[2];  // For each eye: a position times xy, plus zw.
uniform ivec4 sites[2];      // The channels of a shown mosaic's 2x2, or -1.
uniform ivec3 canvas;        // Its place on the monitor, and its height.

// Two texels in one bilinear read: its position, and how much of them lies between `from` and `to`.
vec2 two_texels(float texel, float from, float to) {
  float near = min(texel + 1.0, to) - max(texel, from);
  float far = clamp(to - texel - 1.0, 0.0, 1.0);
  return vec2(texel + 0.5 + far / (near + far), near + far);
}

// The mean of the picture under a screen pixel, so that shrinking does not alias. A box of one
// texel is a bilinear read, and a smaller one keeps the edges of enlarged pixels crisp.
vec3 mean_under(sampler2D picture, vec2 centre, vec2 box) {
  vec2 size = vec2(textureSize(picture, 0));
  vec2 from = centre - 0.5 * box;
  vec2 to = from + box;
  vec3 sum = vec3(0);
  for (float y = floor(from.y); y < to.y; y += 2.0) {
    vec2 down = two_texels(y, from.y, to.y);
    for (float x = floor(from.x); x < to.x; x += 2.0) {
      vec2 across = two_texels(x, from.x, to.x);
      sum += across.y * down.y * textureLod(picture, vec2(across.x, down.x) / size, 0.0).rgb;
    }
  }
  return sum / (box.x * box.y);
}

float luma(vec3 colour) { return dot(colour, vec3(0.2126, 0.7152, 0.0722)); }

bool in_focus(sampler2D picture, vec2 centre) {
  vec2 texel = 1.0 / vec2(textureSize(picture, 0));
  vec2 at = (floor(centre) + 0.5) * texel;
  // Four reads at its corners give the blur of a pixel's 3x3.
  vec3 blurred = textureLod(picture, at + 0.5 * texel, 0.0).rgb + textureLod(picture, at - 0.5 * texel, 0.0).rgb +
                 textureLod(picture, at + vec2(0.5, -0.5) * texel, 0.0).rgb +
                 textureLod(picture, at + vec2(-0.5, 0.5) * texel, 0.0).rgb;
  return abs(luma(textureLod(picture, at, 0.0).rgb - 0.25 * blurred)) > 0.03;
}

vec3 eye(sampler2D picture, int side, vec2 pixel) {
  vec2 centre = pixel * to_picture[side].xy + to_picture[side].zw;
  if (any(lessThan(centre, vec2(0))) || any(greaterThan(centre, vec2(textureSize(picture, 0))))) return vec3(0);
  vec2 box = abs(to_picture[side].xy);
  bool enlarged = max(box.x, box.y) < 0.25;
  vec3 colour = mean_under(picture, centre, enlarged ? box : max(box, 1.0));
#if INSPECTING
  bool clipped = max(colour.r, max(colour.g, colour.b)) > 0.998;
  int site = sites[side][(int(centre.x) & 1) + 2 * (int(centre.y) & 1)];
  if (enlarged && site >= 0) colour *= vec3(equal(ivec3(site), ivec3(0, 1, 2)));
  if (PEAKING == 1 && in_focus(picture, centre)) colour = vec3(0.2, 1.0, 0.3);
  if (ZEBRAS == 1 && clipped && (int(pixel.x + pixel.y) / max(4, canvas.z / 270) & 1) == 0) colour = vec3(0.85, 0.0, 0.25);
#endif
  return colour;
}

vec3 to_light(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }
vec3 to_srgb(vec3 c) { return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308))); }

// Eric Dubois's least-squares projection for red/cyan glasses, a row to a line.
vec3 dubois(vec3 left, vec3 right) {
  const mat3 from_left = mat3(0.437, 0.449, 0.164,
                              -0.062, -0.062, -0.024,
                              -0.048, -0.050, -0.017);
  const mat3 from_right = mat3(-0.011, -0.032, -0.007,
                               0.377, 0.761, 0.009,
                               -0.026, -0.093, 1.234);
  return to_srgb(clamp(to_light(left) * from_left + to_light(right) * from_right, 0.0, 1.0));
}

vec3 mixed(vec2 pixel) {
#if ROWS || COLUMNS || CHECKERBOARD
  ivec2 on_monitor = (ivec2(pixel) + canvas.xy) * ivec2(1 - ROWS, 1 - COLUMNS);
  return ((on_monitor.x + on_monitor.y) & 1) == 0 ? eye(first, 0, pixel) : eye(second, 1, pixel);
#elif ANAGLYPH
  return dubois(eye(first, 0, pixel), eye(second, 1, pixel));
#elif ANAGLYPH_GREY
  return vec3(luma(eye(first, 0, pixel)), vec2(luma(eye(second, 1, pixel))));
#elif BLEND
  return 0.5 * (eye(first, 0, pixel) + eye(second, 1, pixel));
#elif DIFFERENCE
  return abs(eye(first, 0, pixel) - eye(second, 1, pixel));
#else
  return eye(first, 0, pixel);
#endif
}

#if COMPUTE

layout(local_size_x = 32, local_size_y = 4) in;
layout(binding = 0) restrict writeonly uniform image2D target;
uniform ivec4 place;  // The corner and size of what to fill.

void main() {
  if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID.xy), place.zw))) return;
  ivec2 p = place.xy + ivec2(gl_GlobalInvocationID.xy);
  imageStore(target, ivec2(p.x, canvas.z - 1 - p.y), vec4(mixed(vec2(p) + 0.5), 1));
}

#else

out vec4 result;

void main() { result = vec4(mixed(vec2(gl_FragCoord.x, canvas.z - gl_FragCoord.y)), 1); }

#endif
