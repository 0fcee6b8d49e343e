// Stores the surface for deferred shading, in formats that plain ES 3.0 can draw to and read back.

layout(location = 0) out vec4 depth_bits;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 root_albedo;  // The root spends the eight bits evenly to the eye.

void main() {
  Surface surface = load_surface();
  depth_bits = pack_bytes(floatBitsToUint(surface.depth));
  normal = vec4((surface.normal * 511.0 + 511.0) / 1023.0, 0.0);  // Axes come out exact.
  root_albedo = vec4(sqrt(surface.albedo), 0.0);
}
