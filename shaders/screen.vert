// Covers some or all of the picture, at the far plane.

layout(location = 0) in vec4 corner;  // In clip space, then as a share of the picture's size.

uniform vec2 picture_size;    // In pixels.
uniform mat3 ray_from_pixel;  // The offset from the camera, at depth 1, of (x, y, 1).

out vec2 screen_uv;
out vec3 camera_ray;

void main() {
  screen_uv = corner.zw;
  camera_ray = ray_from_pixel * vec3(screen_uv * picture_size, 1.0);
  gl_Position = vec4(corner.xy, 1.0, 1.0);
}
