// Six perspective faces in an atlas.

vec4 tile_of(Face face) {
  bool positive = face.side > 0.0;
  vec4 x = positive ? tiles[0] : tiles[1];
  vec4 y = positive ? tiles[2] : tiles[3];
  vec4 z = positive ? tiles[4] : tiles[5];
  return face.is_x ? x : face.is_y ? y : z;
}

Site locate(vec3 from_light, vec3 normal, float uncertainty) {
  Face face = find_face(from_light);
  vec4 tile = tile_of(face);
  vec3 point = face_from_world(face, from_light);
  normal = face_from_world(face, normal);
  point += normal * lift(point.z / tile.x, uncertainty);
  vec2 width = point.z / tile.xy;
  return Site(point.xy / point.z * tile.xy + tile.zw, point, normal, vec3(width.x, 0.0, 0.0),
              vec3(0.0, width.y, 0.0));
}

float map_depth(vec3 point) { return point.z; }
