// Receiver-plane bias. A slanted receiver is nearer to the light at some of the texels that a tap reads, and
// would shadow itself there. Taking its depth from there cures that and, unlike a normal offset, moves no shadow.

#define PLANE_BIAS

// Texels from a tap to where its depth is taken: most of the way to the texel at which the receiver's plane is
// nearest. Slope bias covers the rest, since inside corners need some anyway. The plane recedes along `tilt`.
vec2 lean(vec2 texel, vec2 tilt) {
#ifdef FILTER_NEAREST
  vec2 past_first = vec2(0.5);
#else
  vec2 past_first = fract(texel - 0.5);
#endif
  return 0.75 * (step(tilt, vec2(0.0)) - past_first);
}

// The share of the normal offset that is still wanted. Under a grazing light, a small fault in a receiver's normal
// or in a simplified caster is a long way in depth.
float grazing(vec3 from_light, vec3 normal) {
  float cosine = -dot(normal, from_light) * inversesqrt(max(dot(from_light, from_light), 1e-36));
  return max(1.0 - 4.0 * cosine, 0.15);
}
