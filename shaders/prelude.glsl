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
