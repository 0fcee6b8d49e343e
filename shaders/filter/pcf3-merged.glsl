// The weights of pcf3 from four taps. Along each axis its nine taps weigh four texels by (1 - f, 1, 1, f), and
// one bilinear tap, well placed, weighs a pair of texels in any proportion.

#define FILTER_REACH 1.0
#define FILTER_TAPS 4

float shadow_filter(Site site) {
  vec2 f = fract(site.texel - 0.5);
  vec2 low_weight = 2.0 - f;
  vec2 high_weight = 1.0 + f;
  vec2 low = 1.0 / low_weight - high_weight;
  vec2 high = 1.0 - f + f / high_weight;
  return (low_weight.y * (low_weight.x * tap(site, low) + high_weight.x * tap(site, vec2(high.x, low.y))) +
          high_weight.y * (low_weight.x * tap(site, vec2(low.x, high.y)) + high_weight.x * tap(site, high))) / 9.0;
}
