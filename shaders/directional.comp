// The first pass of the demosaics that follow edges. src/compute/maths/directional.hpp and residual.hpp explain it.
// It follows samples.glsl. A work group fills one block of the plane.

layout(local_size_x = 16, local_size_y = 16) in;

layout(std430, binding = 5) restrict writeonly buffer Differences { float planes[]; };

const int side = DIFFERENCE_BLOCK + 2 * DIFFERENCE_REACH;
const int red_parity = RED_COLUMN ^ RED_ROW;

shared float samples[side * side];
shared float lines[2 * side * side];  // The rows' differences, then the columns'.

int mirror_repeatedly(int position, int size) {
  int phase = abs(position) % (2 * size - 2);
  return min(phase, 2 * size - 2 - phase);
}

float line_difference(int here, int along) {
  return 0.5 * (samples[here - along] + samples[here + along] - samples[here]) -
         0.25 * (samples[here - 2 * along] + samples[here + 2 * along]);
}

// The weighted difference of one direction, and its weight.
vec2 difference_towards(int here, int along, int across) {
  float roughness = 0.002;
  float total = 0;
  for (int k = 0; k < 5; ++k) {
    int at = here + k * along;
    total += lines[at];
    for (int beside = -1; beside <= 1; ++beside)
      roughness += abs(lines[at + beside * across + along] - lines[at + beside * across - along]);
  }
  return vec2(0.2 * total, 1) / (roughness * roughness);
}

// The rough green and both curvatures, from here and the next pixel.
vec3 nearest_estimate(int here, int along) {
#define AT(k) samples[here + k * along]
  return vec3(0.75 * AT(1) + 0.25 * (AT(-1) + AT(0) - AT(2)), 0.25 * AT(0) - 0.125 * (AT(-2) + AT(2)),
              0.125 * (AT(-1) + AT(3)) - 0.25 * AT(1));
}

void main() {
  ivec2 thread = ivec2(gl_LocalInvocationID.xy);
  ivec2 corner = ivec2(gl_WorkGroupID.xy) * DIFFERENCE_BLOCK;
  for (int y = thread.y; y < side; y += 16) {
    for (int x = thread.x; x < side; x += 16) {
      ivec2 p = corner + ivec2(x, y) - DIFFERENCE_MARGIN - DIFFERENCE_REACH;
      samples[y * side + x] = sample_inside(
          ivec2(mirror_repeatedly(p.x, SOURCE_WIDTH), mirror_repeatedly(p.y, SOURCE_HEIGHT)), 0);
    }
  }
  barrier();
  for (int y = 2 + thread.y; y < side - 2; y += 16) {
    for (int x = thread.x; x < side; x += 16) {
      int here = y * side + x;
      float polarity = ((x + y) & 1) == red_parity ? 1.0 : -1.0;
      lines[here] = polarity * line_difference(here, 1);
      lines[side * side + here] = polarity * line_difference(here, side);
    }
  }
  barrier();
  for (int y = thread.y; y < DIFFERENCE_BLOCK; y += 16) {
    int site =
        (y + DIFFERENCE_REACH) * side + DIFFERENCE_REACH + 2 * thread.x + ((y ^ red_parity) & 1);
    vec2 west = difference_towards(site, -1, side);
    vec2 east = difference_towards(site, 1, side);
    vec2 north = difference_towards(side * side + site, -side, 1);
    vec2 south = difference_towards(side * side + site, side, 1);
    vec2 sum = west + east + north + south;
    int index = ((corner.y + y) * DIFFERENCE_PITCH + corner.x) / 2 + thread.x;
#if BEST
    vec3 near = (west.y * nearest_estimate(site, -1) + east.y * nearest_estimate(site, 1) +
                 north.y * nearest_estimate(site, -side) + south.y * nearest_estimate(site, side)) / sum.y;
    float values[] = float[](samples[site], sum.x / sum.y, near.x + 0.5 * (near.y + near.z), near.y, near.z);
    for (int value = 0; value < values.length(); ++value) planes[(2 + value) * SITES + index] = values[value];
#else
    planes[2 * index] = sum.x / sum.y;
    planes[2 * index + 1] = sum.x / sum.y;
#endif
  }
}
