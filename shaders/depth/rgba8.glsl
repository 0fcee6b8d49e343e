// Distance to the light over its range, as a 32-bit fraction in four bytes.

uniform float shadow_range;

// The bound is the largest float below 1, so that the full range does not wrap to 0.
vec4 encode_distance(float reach) {
  uint bits = uint(clamp(reach / shadow_range, 0.0, 0.99999994) * 4294967296.0);
  return vec4(ivec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u)) / 255.0;
}

// A channel reads as n / 255, so its weight is 255 over its power of 256.
float decode_distance(vec4 stored) {
  return dot(stored, 255.0 / vec4(4294967296.0, 16777216.0, 65536.0, 256.0)) * shadow_range;
}
