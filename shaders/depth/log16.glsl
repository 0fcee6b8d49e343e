// A 16-bit depth buffer that holds the leading bits of the float near / depth, counted down from those of 1.
// It reaches 2^32 times as far as `near`, in steps of at most a 2048th of the depth. scan_simd.cpp writes it too.

#define LOG_DEPTH

uniform float near;

const int bits_of_one = 0x3F800000;
const float bits_in_all = 65535.0 * 4096.0;

// For `nearness` above 0.
float encode_nearness(float nearness) { return float(bits_of_one - floatBitsToInt(nearness)) * (1.0 / bits_in_all); }

float encode_depth(float depth) { return encode_nearness(near / max(depth, near)); }

float decode_distance(vec4 stored) { return near / intBitsToFloat(bits_of_one - int(stored.r * bits_in_all)); }
