// Six perspective faces in an atlas.

vec3 tile_of(Face face) {
  bool positive = face.side > 0.0;
  vec3 x = positive ? tiles[0] : tiles[1];
  vec3 y = positive ? tiles[2] : tiles[3];
  vec3 z = positive ? tiles[4] : tiles[5];
  return face.is_x ? x : face.is_y ? y : z;
}

Site locate(vec3 from_light, vec3 normal, float uncertainty) {
  Face face = find_face(from_light);
  vec3 tile = tile_of(face);
  vec3 point = face_from_world(face, from_light);
  normal = face_from_world(face, normal);
  point += normal * lift(point.z / tile.z, uncertainty);
  float width = point.z / tile.z;
  return Site(tile.xy + tile.z * point.xy / point.z, point, normal, vec3(width, 0.0, 0.0), vec3(0.0, width, 0.0));
}

float map_depth(vec3 point) { return point.z; }
