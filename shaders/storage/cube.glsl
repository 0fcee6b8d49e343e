// The faces of a cube map. Sites are in world axes.

#ifdef NATIVE_DEPTH
uniform samplerCubeShadow shadow_map;
#define MAP_QUERY vec4
#else
uniform samplerCube shadow_map;
#endif
uniform vec2 map_texel;  // One over the side of a face.

Site locate(vec3 from_light, vec3 normal, Lift lift) {
  vec3 point = from_light + normal * height_of(lift, 2.0 * map_texel.x * largest_component(from_light));
  Face face = face_of(point);
  vec3 local = face_from_world(face, point);
  float width = 2.0 * map_texel.x * local.z;
  return Site(local.xy / width + 0.5 / map_texel, point, normal, world_from_face(face, vec3(width, 0.0, 0.0)),
              world_from_face(face, vec3(0.0, width, 0.0)));
}

vec3 map_position(Site site, vec2 offset) {
  return site.point + offset.x * site.step_s + offset.y * site.step_t;
}

// Every face looks down one axis, so depth is the largest component, whichever face a tap lands on.
float map_depth(vec3 point) { return largest_component(point); }
