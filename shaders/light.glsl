// One point light, as a surface meets it.

uniform vec3 camera_from_light;  // The camera's position less the light's.
uniform float light_falloff;     // One over the square of its range.
uniform vec2 position_error;     // How well a surface's position is known: (world units, share of its depth).

vec3 offset_from_light(Surface surface) { return surface.from_camera + camera_from_light; }

float shadow_term(Surface surface) {
#ifdef SHADOWS
  return visibility(offset_from_light(surface), surface.normal, position_error.x + position_error.y * surface.depth);
#else
  return 1.0;
#endif
}
