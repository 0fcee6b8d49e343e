// Five bilinear taps on a regular pentagon. Its axes are the map's own, so no direction makes it degenerate.

#define FILTER_REACH 2.5
#define FILTER_TAPS 5

float tap_corner(Site site, float corner) {
  float angle = radians(72.0 * corner);
  return tap(site, FILTER_REACH * vec2(sin(angle), cos(angle)));
}

float shadow_filter(Site site) {
  return (tap_corner(site, 0.0) + tap_corner(site, 1.0) + tap_corner(site, 2.0) + tap_corner(site, 3.0) +
          tap_corner(site, 4.0)) / 5.0;
}
