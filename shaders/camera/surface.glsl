// What the camera sees at a pixel.

struct Surface {
  vec3 from_camera;
  float depth;  // Along the camera's axis; 0 for the background.
  vec3 normal;  // Geometric, turned towards the camera.
  vec3 albedo;
};
