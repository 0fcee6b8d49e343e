// Receiver-plane bias. A slanted receiver is nearer to the light at some of the texels that a tap reads, and
// would shadow itself there. Taking its depth from there cures that and, unlike a normal offset, moves no shadow.
// Under a grazing light that depth would be far off, even beyond a wall, so there a normal offset takes over.

#define PLANE_BIAS

uniform float grazing_offset;  // In texels.

float plane_share;  // Of the receiver in hand: 1, falling to 0 as the light comes to graze it.

// Call this first. Returns the texels to add to the normal offset.
float face_light(vec3 from_light, vec3 normal) {
  float cosine = -dot(normal, from_light) * inversesqrt(max(dot(from_light, from_light), 1e-36));
  plane_share = clamp(6.0 * cosine, 0.0, 1.0);
  return grazing_offset * (1.0 - plane_share);
}

// Texels from a tap to where its depth is taken: half way to the texel at which the receiver's plane is
// nearest. Slope bias covers the rest, since inside corners need some anyway. The plane recedes along `tilt`.
vec2 lean(vec2 texel, vec2 tilt) {
#ifdef FILTER_NEAREST
  vec2 past_first = vec2(0.5);
#else
  vec2 past_first = fract(texel - 0.5);
#endif
  return (0.5 * plane_share) * (step(tilt, vec2(0.0)) - past_first);
}
