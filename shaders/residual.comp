// The second and third passes of the `best` demosaic; src/compute/maths/residual.hpp explains them.
// src/compute/gl/gl_engine.cpp puts the version and the upper-case constants in front. A thread takes one site.

layout(local_size_x = BLOCK_SITES, local_size_y = DIFFERENCE_BLOCK) in;

layout(std430, binding = 5) restrict buffer Differences { float planes[]; };

// As `SiteValue`.
const int own_sample = 0, smooth_difference = 1, rough_green = 2, colour_curvature = 3, green_curvature = 4,
          covariance = 5, green_variance = 6, colour_variance = 7, colour_change = 8;

const int pitch = DIFFERENCE_PITCH / 2;
int site;

#define AT(value, right, down) planes[(2 + value) * SITES + site + right + 2 * pitch * down]

#if FIT

float mean(int value) {
  float sum = 0;
  for (int down = -2; down <= 2; ++down) {
    for (int right = -2; right <= 2; ++right) sum += AT(value, right, down);
  }
  return sum / 25;
}

void visit(int row) {
  float detail = mean(colour_variance);
  // To green, and to the site's colour.
  vec2 gains = clamp((mean(covariance) + 1e-3) / (vec2(detail, mean(green_variance)) + 1e-3), 0.0, 2.0);
  float sharp = AT(rough_green, 0, 0) - AT(own_sample, 0, 0) +
                dot(gains - 0.5, vec2(AT(colour_curvature, 0, 0), AT(green_curvature, 0, 0)));
  float paleness = 0.025 * detail / (mean(colour_change) + 1e-5);
  vec2 fitted = mix(vec2(AT(smooth_difference, 0, 0), 1), vec2(sharp, gains.y), 1 / (1 + paleness * paleness));
  int place = 2 * site + ((row ^ RED_COLUMN ^ RED_ROW) & 1);
  planes[place] = fitted.x;
  planes[place + 1] = fitted.y;
}

#else

float laplacian(int value) {
  return 4 * AT(value, 0, 0) - (AT(value, -1, 0) + AT(value, 1, 0)) - (AT(value, 0, -1) + AT(value, 0, 1));
}

void visit(int row) {
  float colour = laplacian(own_sample);
  float green = laplacian(rough_green);
  vec2 slope = vec2(AT(smooth_difference, 1, 0) - AT(smooth_difference, -1, 0),
                    AT(smooth_difference, 0, 1) - AT(smooth_difference, 0, -1));
  AT(covariance, 0, 0) = colour * green;
  AT(green_variance, 0, 0) = green * green;
  AT(colour_variance, 0, 0) = colour * colour;
  AT(colour_change, 0, 0) = dot(slope, slope);
}

#endif

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  int margin = FIT == 1 ? FIT_MARGIN : MOMENTS_MARGIN;
  site = p.y * pitch + p.x;
  if (p.x < pitch - 1 && p.y >= margin && p.y < SITES / pitch - margin) visit(p.y);
}
