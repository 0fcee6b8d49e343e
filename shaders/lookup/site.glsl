// What a filter works with. A filter is one file that defines
//
//   #define FILTER_REACH 1.0   // Texels from the receiver to its farthest tap, along either axis.
//   #define FILTER_TAPS 9      // How many taps it takes, for the work counters.
//   float shadow_filter(Site site);   // 0 shadowed to 1 lit.
//
// With `#define FILTER_NEAREST` too, each tap compares one texel instead of blending four.

// A receiver as the shadow map sees it. The vectors share a space that is centred on the light.
struct Site {
  vec2 texel;   // Where it lies on the map; texel centres are at whole numbers plus 0.5.
  vec3 point;   // The receiver, after the normal offset.
  vec3 normal;  // Its geometric normal, of length 1.
  vec3 step_s;  // What moves `point` by one texel along each axis of the map.
  vec3 step_t;
};

// The share of light that reaches the receiver's plane, at the receiver or `offset` texels from it.
float tap(Site site);
float tap(Site site, vec2 offset);

uniform float normal_offset;  // In texels.

// How far a receiver moves along its normal.
struct Lift {
  float texels;
  float units;  // Of the world: how well its position is known.
};

float height_of(Lift lift, float texel_width) { return lift.texels * texel_width + lift.units; }
