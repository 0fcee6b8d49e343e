// Reads a direction's tile from a cube map of one texel a face. It is never filtered: a blend of two faces
// points at neither, which speckles the borders.

uniform samplerCube indirection;  // Red on the X faces, green on the Y faces, blue on the negative ones.

Face find_face(vec3 direction) {
  vec3 code = texture(indirection, direction).rgb;
  return Face(code.r > 0.5, code.g > 0.5, code.b > 0.5 ? -1.0 : 1.0);
}
