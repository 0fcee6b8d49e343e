// Covers some or all of the viewport, at the far plane.

layout(location = 0) in vec2 corner;  // In clip space.

uniform vec2 picture_size;    // In pixels.
uniform mat3 ray_from_pixel;  // The offset from the camera, at depth 1, of (x, y, 1).

out vec2 screen_uv;
out vec3 camera_ray;

void main() {
  screen_uv = 0.5 * corner + 0.5;
  camera_ray = ray_from_pixel * vec3(screen_uv * picture_size, 1.0);
  gl_Position = vec4(corner, 1.0, 1.0);
}
