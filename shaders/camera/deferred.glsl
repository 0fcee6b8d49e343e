// The surface that gbuffer.frag stored.

uniform highp usampler2D gbuffer;
uniform mat3 ray_from_pixel;  // The offset from the camera, at depth 1, of (x, y, 1).

Surface load_surface() {
  uvec4 texel = texelFetch(gbuffer, ivec2(gl_FragCoord.xy), 0);
  float depth = uintBitsToFloat(texel.x);
  vec3 normal = vec3(ivec3(texel.y & 65535u, texel.y >> 16, texel.z) - 32767) / 32767.0;
  return Surface(ray_from_pixel * vec3(gl_FragCoord.xy, 1.0) * depth, depth, normal, texel.w);
}
