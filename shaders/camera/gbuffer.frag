// Stores the surface for deferred shading.

out uvec2 texel;

void main() { texel = pack_surface(load_surface()); }
