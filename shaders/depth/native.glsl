// The depth buffer is the shadow map. It holds 1 - near / depth, where depth runs along the face's axis.

uniform float near;

float encode_depth(float depth) { return 1.0 - near / max(depth, near); }

float decode_distance(vec4 stored) { return near / max(1.0 - stored.r, 1e-12); }
