// Alpha-masked materials, for the camera pass and the shadow pass alike.

uniform sampler2D cutout_alpha;  // One channel, bilinear, no mipmaps.
uniform vec2 cutout_levels;      // The material's alpha factor and cutoff.

bool is_cut_out(vec2 uv) {
  return cutout_levels.x * texture(cutout_alpha, uv).r < cutout_levels.y;
}
