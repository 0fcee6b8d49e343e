// What the camera sees at a pixel.

struct Surface {
  vec3 from_camera;
  float depth;  // Along the camera's axis; 0 for the background.
  vec3 normal;  // Geometric, turned towards the camera.
  uint albedo;  // Linear, ten bits a channel, with red lowest.
};

vec3 albedo_of(Surface surface) {
  return vec3(ivec3(surface.albedo, surface.albedo >> 10, surface.albedo >> 20) & 1023) / 1023.0;
}
