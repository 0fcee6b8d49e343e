// The cube-face table of the GL specification. Face space is (s, t, depth).

struct Face {
  bool is_x;
  bool is_y;   // With neither, it is a Z face.
  float side;  // 1 or -1.
};

float largest_component(vec3 v) {
  vec3 size = abs(v);
  return max(size.x, max(size.y, size.z));
}

// Ties go to X, then Y, so every direction has a face.
Face face_of(vec3 direction) {
  vec3 size = abs(direction);
  bool is_x = size.x >= size.y && size.x >= size.z;
  bool is_y = !is_x && size.y >= size.z;
  float along = is_x ? direction.x : is_y ? direction.y : direction.z;
  return Face(is_x, is_y, along < 0.0 ? -1.0 : 1.0);
}

vec3 face_from_world(Face face, vec3 v) {
  return face.is_x   ? vec3(-face.side * v.z, -v.y, face.side * v.x)
         : face.is_y ? vec3(v.x, face.side * v.z, face.side * v.y)
                     : vec3(face.side * v.x, -v.y, face.side * v.z);
}

vec3 world_from_face(Face face, vec3 v) {
  return face.is_x   ? vec3(face.side * v.z, -v.y, -face.side * v.x)
         : face.is_y ? vec3(v.x, face.side * v.z, face.side * v.y)
                     : vec3(face.side * v.x, -v.y, face.side * v.z);
}
