// What both geometry shaders share: sending a triangle to a layer, or to a tile's viewport.

layout(triangles) in;

#ifdef CASTER_POINT
in vec4 vertex_point[];
out vec4 routed_point;
#endif
#ifdef CUTOUT
in vec2 vertex_uv[];
out vec2 routed_uv;
#endif

void emit_corner(int face, int corner, vec4 clip) {
  FACE_OUTPUT = face;
  gl_Position = clip;
#ifdef CASTER_POINT
  routed_point = caster_point(vertex_point[corner].xyz, clip);
#endif
#ifdef CUTOUT
  routed_uv = vertex_uv[corner];
#endif
  EmitVertex();
}

void emit_triangle(int face, vec4 a, vec4 b, vec4 c) {
  emit_corner(face, 0, a);
  emit_corner(face, 1, b);
  emit_corner(face, 2, c);
  EndPrimitive();
}
