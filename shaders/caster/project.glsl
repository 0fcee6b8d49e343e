// From the light's space to a face's clip space.

// For each face in use: x and y span its tile, w is the depth along its axis, and z is w - 2 * near. The far
// plane is at infinity, so the depth buffer holds 1 - near / w.
uniform mat4 clip_from_light[FACES_AT_ONCE];

vec4 project(int face, vec3 from_light) {
  vec4 clip = clip_from_light[face] * vec4(from_light, 1.0);
#ifdef PARABOLOID
  clip.zw += length(from_light);  // The warp is exact only at the vertices.
#endif
  return clip;
}

vec4 caster_point(vec3 from_light, vec4 clip) { return vec4(from_light, clip.w - length(from_light)); }
