// The surface of the triangle that is being drawn.

in vec3 from_camera;
#ifdef CUTOUT
in vec2 vertex_uv;
#endif

uniform int albedo;  // As Surface holds it.

Surface load_surface() {
  // Dividing by depth keeps the cross product in range at any scale.
  vec3 normal = cross(dFdx(from_camera) * gl_FragCoord.w, dFdy(from_camera) * gl_FragCoord.w);
  normal *= dot(normal, from_camera) > 0.0 ? -1.0 : 1.0;
#ifndef GBUFFER  // That keeps only its direction.
  normal *= inversesqrt(max(dot(normal, normal), 1e-36));
#endif
#ifdef CUTOUT
  if (is_cut_out(vertex_uv)) discard;
#endif
  return Surface(from_camera, 1.0 / gl_FragCoord.w, normal, uint(albedo));
}
