// A 3x3 grid of bilinear taps, one texel apart.

#define FILTER_REACH 1.0
#define FILTER_TAPS 9

float tap_row(Site site, float t) {
  return tap(site, vec2(-1.0, t)) + tap(site, vec2(0.0, t)) + tap(site, vec2(1.0, t));
}

float shadow_filter(Site site) {
  return (tap_row(site, -1.0) + tap_row(site, 0.0) + tap_row(site, 1.0)) / 9.0;
}
