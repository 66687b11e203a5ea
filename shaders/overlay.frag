#version 330 core
// Lays the overlay over a 3D layout so that both eyes see the same. Positions are from the bottom left.

uniform sampler2D overlay;  // Multiplied by its alpha.
uniform vec4 cell;          // The corner and size that it fills.
uniform vec4 block;         // The pixels that get one value, and the offset of their grid.
uniform bool grey;
out vec4 result;

void main() {
  vec2 middle = (floor((gl_FragCoord.xy + block.zw) / block.xy) + 0.5) * block.xy - block.zw;
  result = textureLod(overlay, (middle - cell.xy) / cell.zw, 0.0);
  if (grey) result.rgb = vec3(dot(result.rgb, vec3(0.3, 0.5, 0.2)));
}
