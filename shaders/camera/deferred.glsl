// The surface that gbuffer.frag stored.

uniform sampler2D gbuffer_depth;
uniform sampler2D gbuffer_normal;
uniform sampler2D gbuffer_albedo;
uniform mat3 ray_from_pixel;  // The offset from the camera, at depth 1, of (x, y, 1).

Surface load_surface() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float depth = uintBitsToFloat(unpack_bytes(texelFetch(gbuffer_depth, pixel, 0)));
  vec3 normal = texelFetch(gbuffer_normal, pixel, 0).xyz * (1023.0 / 511.0) - 1.0;
  vec3 root_albedo = texelFetch(gbuffer_albedo, pixel, 0).rgb;
  return Surface(ray_from_pixel * vec3(gl_FragCoord.xy, 1.0) * depth, depth, normal, root_albedo * root_albedo);
}
