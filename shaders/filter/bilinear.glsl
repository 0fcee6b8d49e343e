// 2x2 percentage-closer filtering.

#define FILTER_REACH 0.0
#define FILTER_TAPS 1

float shadow_filter(Site site) { return tap(site); }
