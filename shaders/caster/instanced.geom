// Routes an instance to its face where the vertex shader may not.

layout(triangle_strip, max_vertices = 3) out;

flat in int vertex_face[];

void main() {
  emit_triangle(vertex_face[0], gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position);
}
