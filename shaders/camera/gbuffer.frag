// Stores the surface for deferred shading, in formats that plain ES 3.0 can draw to. It all goes in one texel,
// since a software renderer pays for each fetch far more than for each byte.

layout(location = 0) out uint depth_bits;  // The depth again, to be read back on its own.
layout(location = 1) out uvec4 texel;

void main() {
  Surface surface = load_surface();
  uvec3 normal = uvec3(ivec3(surface.normal * 32767.0 + 32767.5));
  depth_bits = floatBitsToUint(surface.depth);
  texel = uvec4(depth_bits, normal.x | (normal.y << 16), normal.z, surface.albedo);
}
