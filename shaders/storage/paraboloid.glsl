// Two hemispheres, round +Y and -Y. A point lands at (s, t) / (z + distance).

float map_depth(vec3 point) { return point.z + length(point); }

Site locate(vec3 from_light, vec3 normal, Lift lift) {
  bool upper = from_light.y >= 0.0;
  Face face = Face(false, true, upper ? 1.0 : -1.0);
  vec3 tile = upper ? tiles[0] : tiles[1];
  vec3 point = face_from_world(face, from_light);
  normal = face_from_world(face, normal);
  point += normal * height_of(lift, map_depth(point) / tile.z);
  float width = map_depth(point) / tile.z;
  vec2 disc = point.xy / map_depth(point);
  // The derivatives of the direction (2 * disc, 1 - |disc|^2), with their part along the direction dropped.
  return Site(tile.xy + tile.z * disc, point, normal, width * vec3(1.0, 0.0, -disc.x),
              width * vec3(0.0, 1.0, -disc.y));
}
