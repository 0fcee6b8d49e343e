// Stands for the surface where the camera sees none.

Surface load_surface() { return Surface(vec3(0.0), 0.0, vec3(0.0), 0u); }
