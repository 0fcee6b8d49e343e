// The shadow pass: with plain native depth and an opaque caster, there is nothing to do.

#ifdef GEOMETRY_STAGE
#define vertex_point routed_point
#define vertex_uv routed_uv
#endif

#ifdef CASTER_POINT
in vec4 vertex_point;
#endif
#ifdef CUTOUT
in vec2 vertex_uv;
#endif
#ifndef NATIVE_DEPTH
uniform float slope_bias;  // In texels: what glPolygonOffset's factor is to native depth.
out vec4 stored;
#endif
#ifdef LOG_DEPTH
uniform vec2 polygon_offset;  // What glPolygonOffset takes, which does not reach gl_FragDepth.
#endif

void main() {
#ifndef NATIVE_DEPTH
  float reach = length(vertex_point.xyz);
  stored = encode_distance(reach + slope_bias * max(abs(dFdx(reach)), abs(dFdy(reach))));
#endif
#ifdef LOG_DEPTH
  float nearness = near * gl_FragCoord.w;
  nearness -= polygon_offset.x * max(abs(dFdx(nearness)), abs(dFdy(nearness)));
  gl_FragDepth = encode_nearness(max(nearness, 1e-10)) + polygon_offset.y / 65535.0;
#endif
#ifdef CUTOUT
  if (is_cut_out(vertex_uv)) discard;
#endif
#ifdef PARABOLOID
  // Drops what lies well inside the other hemisphere.
  if (vertex_point.w < -0.25 * length(vertex_point.xyz)) discard;
#endif
}
