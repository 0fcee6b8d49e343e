// The shadow pass: places a caster relative to the light and, unless a geometry shader will, on its face.

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;

uniform vec3 light_position;

#ifdef CASTER_POINT
out vec4 vertex_point;  // From the light and, on a paraboloid, how far along its axis.
#endif
#ifdef CUTOUT
out vec2 vertex_uv;
#endif
#ifdef INSTANCED
uniform int faces;  // Three bits for each instance: its face.
#ifdef GEOMETRY_STAGE
flat out int vertex_face;
#endif
#endif

void main() {
  vec3 from_light = position - light_position;
#if defined(INSTANCED)
  int face = (faces >> (3 * gl_InstanceID)) & 7;
  gl_Position = project(face, from_light);
#ifdef GEOMETRY_STAGE
  vertex_face = face;
#else
  FACE_OUTPUT = face;
#endif
#elif defined(GEOMETRY_STAGE)
  gl_Position = vec4(from_light, 1.0);
#else
  gl_Position = project(0, from_light);
#endif

#ifdef CASTER_POINT
  vertex_point = caster_point(from_light, gl_Position);
#endif
#ifdef CUTOUT
  vertex_uv = uv;
#endif
}
