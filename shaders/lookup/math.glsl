// Finds a direction's tile by comparing its components.

Face find_face(vec3 direction) { return face_of(direction); }
