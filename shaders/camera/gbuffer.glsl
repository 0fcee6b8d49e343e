// A surface in one RG32UI texel, which plain ES 3.0 can draw to. A software renderer pays dearly for a second
// fetch, and for each byte that it writes.
//
//   x: the depth's float, with the low 5 bits of its exponent and 18 of its fraction; then 9 bits of the albedo.
//   y: the albedo's other 12 bits; then the normal, folded on to an octahedron, in 2 x 10 bits.
//
// Only the background is all zeros. The host reads the depth too, in pixel_span_simd.cpp.

vec2 sides_of(vec2 v) { return vec2(v.x < 0.0 ? -1.0 : 1.0, v.y < 0.0 ? -1.0 : 1.0); }

uvec2 pack_surface(Surface surface) {
  uint depth = floatBitsToUint(surface.depth) >> 5;  // Rounded down, so the point never sinks into its surface.
  vec3 n = surface.normal / max(dot(abs(surface.normal), vec3(1.0)), 1e-30);
  uvec2 normal = uvec2(ivec2((n.xy + sides_of(n.xy) * max(-n.z, 0.0)) * 511.0 + 512.5));
  return uvec2((depth << 9) | (surface.albedo & 511u), ((surface.albedo >> 9) << 20) | (normal.y << 10) | normal.x);
}

// `ray` is the offset from the camera at depth 1. The depth is from `least_depth` to 2^32 times that, which is
// more than a depth buffer can tell apart.
Surface unpack_surface(uvec2 texel, vec3 ray, float least_depth) {
  uint least = floatBitsToUint(least_depth);
  float depth = uintBitsToFloat(((((texel.x >> 9) << 5) - least) & 0x0FFFFFFFu) + least);
  vec2 folded = vec2((ivec2(texel.y, texel.y >> 10) & 1023) - 512);
  float z = 511.0 - abs(folded.x) - abs(folded.y);
  vec3 normal = normalize(vec3(folded - sides_of(folded) * max(-z, 0.0), z));
  depth = texel.y == 0u ? 0.0 : depth;
  return Surface(ray * depth, depth, normal, (texel.x & 511u) | ((texel.y >> 20) << 9));
}
