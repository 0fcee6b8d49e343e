// Faces as tiles of one 2D texture. Sites are in their face's space, and stay on that face: its gutter holds
// whatever the normal offset and the filter reach.

#ifdef NATIVE_DEPTH
uniform sampler2DShadow shadow_map;
#define MAP_QUERY vec3
#else
uniform sampler2D shadow_map;
#endif
uniform vec2 map_texel;  // One over the size of the texture.
uniform vec3 tiles[6];   // For each face: texel = xy + z * (s, t) / depth.

vec2 map_position(Site site, vec2 offset) { return (site.texel + offset) * map_texel; }
