// Distance to the light over its range, in a float colour target.

uniform float shadow_range;

vec4 encode_distance(float reach) { return vec4(reach / shadow_range); }

float decode_distance(vec4 stored) { return stored.r * shadow_range; }
