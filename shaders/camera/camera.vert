// Places the scene before the camera.

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;

uniform vec3 camera_position;
uniform mat4 clip_from_camera;  // From world axes centred on the camera.

out vec3 from_camera;
#ifdef CUTOUT
out vec2 vertex_uv;
#endif
invariant gl_Position;  // Forward shading draws the scene again for each light, at equal depth.

void main() {
  from_camera = position - camera_position;
  gl_Position = clip_from_camera * vec4(from_camera, 1.0);
#ifdef CUTOUT
  vertex_uv = uv;
#endif
}
