// Starts every stage, after the generated #version and defines.

#ifdef GL_ES
// Samplers default to lowp, and shadow samplers have no default.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;
precision highp sampler2DShadow;
precision highp samplerCubeShadow;
#endif

// The four bytes of `bits`, lowest first, as an RGBA8 target stores them: n / 255.
vec4 pack_bytes(uint bits) {
  return vec4(ivec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u)) / 255.0;
}

uint unpack_bytes(vec4 color) {
  uvec4 bytes = uvec4(ivec4(color * 255.0 + 0.5));
  return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24);
}
