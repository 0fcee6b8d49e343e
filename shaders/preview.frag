// Shows one face of a shadow map in grey, near dark and far light.

#ifdef CUBE
uniform samplerCube shadow_map;
uniform int face;
#else
uniform sampler2D shadow_map;
#endif
uniform vec2 source_origin;  // The place on the map, in [0, 1], of pixel (0, 0).
uniform vec2 source_step;    // And from one pixel to the next.
uniform float white_distance;

out vec4 grey;

void main() {
  vec2 source = source_origin + source_step * gl_FragCoord.xy;
#ifdef CUBE
  Face shown = Face(face < 2, face / 2 == 1, face % 2 == 0 ? 1.0 : -1.0);
  vec4 stored = texture(shadow_map, world_from_face(shown, vec3(2.0 * source - 1.0, 1.0)));
#else
  vec4 stored = texture(shadow_map, source);
#endif
  grey = vec4(sqrt(decode_distance(stored) / white_distance));
}
