// Sends each triangle to its faces.

layout(triangle_strip, max_vertices = 18) out;

uniform int faces;  // A bit for each face that this draw may touch.

// How far a point lies beyond each of the four sides of a face.
vec4 beyond_sides(vec4 clip) { return vec4(clip.xy, -clip.xy) - clip.w; }

void main() {
  for (int face = 0; face < FACES_AT_ONCE; ++face) {
    vec4 a = project(face, gl_in[0].gl_Position.xyz);
    vec4 b = project(face, gl_in[1].gl_Position.xyz);
    vec4 c = project(face, gl_in[2].gl_Position.xyz);
    bool touches = (faces & (1 << face)) != 0;
#ifdef CULL_TRIANGLES
    touches = touches && all(lessThanEqual(min(beyond_sides(a), min(beyond_sides(b), beyond_sides(c))), vec4(0.0)));
#endif
    if (touches) emit_triangle(face, a, b, c);
  }
}
