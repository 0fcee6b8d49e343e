// One compare.

#define FILTER_REACH 0.0
#define FILTER_TAPS 1
#define FILTER_NEAREST

float shadow_filter(Site site) { return tap(site); }
