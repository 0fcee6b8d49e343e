// A user's filter: a 5x5 tent, from nine bilinear taps weighted 1, 2, 1 along each axis.
//
//   omnishadow run -t cube:filter=pcf3 -t cube:filter=examples/tent5.glsl

#define FILTER_REACH 1.5
#define FILTER_TAPS 9

float shadow_filter(Site site) {
  float sum = 0.0;
  for (int t = -1; t <= 1; ++t) {
    for (int s = -1; s <= 1; ++s) {
      sum += float((2 - abs(s)) * (2 - abs(t))) * tap(site, FILTER_REACH * vec2(s, t));
    }
  }
  return sum / 16.0;
}
