// The lookup that both engines are given: one hardware bilinear tap of their own depth cube.
//
// `from_light` and `normal` are in world space; the normal is the triangle's, and may face either way.
// `planes` are the faces' near and far. `offset` moves the point along the normal, in face widths.
float shadow_term(highp samplerCubeShadow map, vec3 from_light, vec3 normal, vec2 planes, float offset) {
  vec3 size = abs(from_light);
  float face_width = 2.0 * max(size.x, max(size.y, size.z));
  vec3 point = from_light - normal * (sign(dot(normal, from_light)) * offset * face_width);
  size = abs(point);
  float depth = planes.y / (planes.y - planes.x) * (1.0 - planes.x / max(size.x, max(size.y, size.z)));
  return texture(map, vec4(point, depth));
}
