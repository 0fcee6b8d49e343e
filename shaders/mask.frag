// One light's visibility: 0 shadowed or facing away, 1 lit. The background and all beyond its range are 1.

#ifndef SHADOWS
uniform float known_term;  // For cells that need no lookup.
#endif

out vec4 mask;

void main() {
  Surface surface = load_surface();
  vec3 from_light = offset_from_light(surface);
#ifdef SHADOWS
  float lit = shadow_term(surface);
#else
  float lit = known_term;
#endif
  bool in_range = surface.depth > 0.0 && dot(from_light, from_light) * light_falloff < 1.001;
  mask = vec4(!in_range ? 1.0 : dot(surface.normal, from_light) < 0.0 ? lit : 0.0);
}
