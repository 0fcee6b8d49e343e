// What one light adds to the frame, in linear colour.

uniform vec3 light_color;       // Times its intensity.
uniform vec3 ambient;           // Zero for all but the first light.
uniform float shadow_strength;  // The share of the light that a full shadow removes.
#ifdef COOKIE
uniform samplerCube cookie;
uniform mat3 light_from_world;
#endif

out vec4 color;

void main() {
  Surface surface = load_surface();
  vec3 from_light = offset_from_light(surface);
  float squared_distance = max(dot(from_light, from_light), 1e-36);
  float lambert = max(-dot(surface.normal, from_light) * inversesqrt(squared_distance), 0.0);
  float attenuation = max(1.0 - squared_distance * light_falloff, 0.0);
  vec3 light = light_color * (lambert * attenuation * mix(1.0, shadow_term(surface), shadow_strength));
#ifdef COOKIE
  light *= texture(cookie, light_from_world * from_light).rgb;
#endif
  color = vec4(albedo_of(surface) * (ambient + light), 1.0);
}
