// What the camera sees at a pixel.

struct Surface {
  vec3 from_camera;
  float depth;  // Along the camera's axis; 0 for the background.
  vec3 normal;  // Geometric, turned towards the camera.
  uint albedo;  // The square root of the linear colour, seven bits a channel, with red lowest.
};

vec3 albedo_of(Surface surface) {
  vec3 root = vec3(ivec3(surface.albedo, surface.albedo >> 7, surface.albedo >> 14) & 127) * (1.0 / 127.0);
  return root * root;
}
