// Six perspective faces in an atlas.

vec3 tile_of(Face face) {
  bool positive = face.side > 0.0;
  vec3 x = positive ? tiles[0] : tiles[1];
  vec3 y = positive ? tiles[2] : tiles[3];
  vec3 z = positive ? tiles[4] : tiles[5];
  return face.is_x ? x : face.is_y ? y : z;
}

Site locate(vec3 from_light, vec3 normal, Lift lift) {
  Face face = find_face(from_light);
  vec3 tile = tile_of(face);
  vec3 point = face_from_world(face, from_light);
  normal = face_from_world(face, normal);
  point += normal * height_of(lift, point.z / tile.z);
  float width = point.z / tile.z;
  // The gutter allows for the normal offset, but a far camera's uncertainty can be many texels.
  float edge = tile.z + 1.5 * abs(lift.texels);
  vec2 from_centre = clamp(tile.z * point.xy / point.z, -edge, edge);
  return Site(tile.xy + from_centre, point, normal, vec3(width, 0.0, 0.0), vec3(0.0, width, 0.0));
}

float map_depth(vec3 point) { return point.z; }
