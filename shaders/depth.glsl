// Draws depth into a pane's cell, top row first. src/apps/viewer/depth_painter.cpp puts the version and
// the name of one shader in front.

uniform sampler2D disparities;  // Each texel's four bytes are a float.
uniform sampler2D picture;

float disparity_at(ivec2 pixel) {
  uvec4 bytes = uvec4(round(255.0 * texelFetch(disparities, pixel, 0)));
  return uintBitsToFloat(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
}

// Unknown is infinity, which a driver's isinf need not notice.
bool is_known(float disparity) { return disparity < 1e9; }

#ifdef MAP_FRAGMENT

uniform sampler2D colours;
uniform vec4 to_picture;  // A position times xy, plus zw.
uniform vec2 ends;        // The disparities of the first colour and the last.
uniform float opacity;
uniform bool with_picture;
out vec4 result;

void main() {
  vec2 at = gl_FragCoord.xy * to_picture.xy + to_picture.zw;
  vec2 size = vec2(textureSize(picture, 0));
  result = vec4(0);
  if (any(lessThan(at, vec2(0))) || any(greaterThanEqual(at, size))) return;
  float disparity = disparity_at(ivec2(at));
  if (is_known(disparity)) {
    float share = (disparity - ends.x) / (ends.y - ends.x);
    result = vec4(textureLod(colours, vec2(share, 0.5), 0.0).rgb, opacity);
  }
  if (with_picture) result = vec4(mix(textureLod(picture, at / size, 0.0).rgb, result.rgb, result.a), 1);
}

#endif
#ifdef CLOUD_VERTEX

uniform mat4 q;
uniform mat4 to_view;     // To the viewer's frame, in which the pivot is about 1 away.
uniform vec2 lens;        // From a direction to the viewport.
uniform int spacing;      // One pixel in this many gives a point, across and down.
uniform float footprint;  // A point's size on the screen, when it is as far as from the camera.
out vec3 colour;

void main() {
  int columns = textureSize(picture, 0).x / spacing;
  ivec2 pixel = spacing * ivec2(gl_VertexID % columns, gl_VertexID / columns);
  float disparity = disparity_at(pixel);
  vec4 point = q * vec4(pixel, is_known(disparity) ? disparity : 0.0, 1);
  colour = texelFetch(picture, pixel, 0).rgb;
  gl_PointSize = 1.0;
  gl_Position = vec4(2, 2, 2, 1);
  if (!is_known(disparity) || point.w <= 0.0) return;
  point /= point.w;
  vec3 seen = (to_view * point).xyz;
  const float nearest = 0.02;
  gl_Position = vec4(lens * seen.xy, seen.z - 2.0 * nearest, seen.z);
  gl_PointSize = clamp(ceil(footprint * point.z / seen.z), 1.0, 12.0);
}

#endif
#ifdef CLOUD_FRAGMENT

in vec3 colour;
out vec4 result;

void main() { result = vec4(colour, 1); }

#endif
