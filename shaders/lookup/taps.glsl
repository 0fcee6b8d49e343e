// Compares a receiver with the map, for any storage and depth format.

uniform vec2 depth_bias;  // Brings the receiver towards the light: (1 - a share of its depth, world units).

float biased(float depth) { return depth * depth_bias.x - depth_bias.y; }

#ifdef NATIVE_DEPTH

float reference_of(vec3 point) { return encode_depth(biased(map_depth(point))); }

float fetch(Site site, vec2 offset, float reference) {
  return texture(shadow_map, MAP_QUERY(map_position(site, offset), reference));
}

#else

float reference_of(vec3 point) { return biased(length(point)); }

float fetch(Site site, vec2 offset, float reference) {
  return step(reference, decode_distance(texture(shadow_map, map_position(site, offset))));
}

#endif

float compare(Site site, vec2 offset, vec3 point) {
  float reference = reference_of(point);
#ifdef SINGLE_FETCH  // The sampler blends four comparisons itself, or the filter wants only one.
  return fetch(site, offset, reference);
#else
  vec2 weight = fract(site.texel + offset - 0.5);
  vec2 corner = offset - weight;
  return mix(mix(fetch(site, corner, reference), fetch(site, corner + vec2(1.0, 0.0), reference), weight.x),
             mix(fetch(site, corner + vec2(0.0, 1.0), reference), fetch(site, corner + 1.0, reference), weight.x),
             weight.y);
#endif
}

// Each tap has its own reference: where its direction meets the receiver's plane. It is never taken farther than
// the receiver, since past an inside corner that plane runs behind the next wall.
float tap(Site site, vec2 offset) {
  vec2 tilt = vec2(dot(site.normal, site.step_s), dot(site.normal, site.step_t));
  vec2 aside = offset;
#ifdef PLANE_BIAS
  aside += lean(site.texel + offset, tilt);
#endif
  vec3 direction = site.point + aside.x * site.step_s + aside.y * site.step_t;
  float height = min(dot(site.normal, site.point), -1e-30);
  return compare(site, offset, direction * (height / (height + min(dot(tilt, aside), 0.0))));
}

#ifdef PLANE_BIAS
float tap(Site site) { return tap(site, vec2(0.0)); }
#else
float tap(Site site) { return compare(site, vec2(0.0), site.point); }
#endif

// The share of the light that reaches a receiver: 0 shadowed to 1 lit. `normal` is its geometric normal, of
// length 1 and on the lit side, and `uncertainty` bounds the error of its position.
float visibility(vec3 from_light, vec3 normal, float uncertainty) {
  Lift lift = Lift(normal_offset, uncertainty);
#ifdef PLANE_BIAS
  lift.texels += face_light(from_light, normal);
#endif
  return shadow_filter(locate(from_light, normal, lift));
}
