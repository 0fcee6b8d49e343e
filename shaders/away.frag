// The mask of cells that are known to face away from the light.

out vec4 mask;

void main() { mask = vec4(0.0); }
