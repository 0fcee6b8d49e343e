// The surface that gbuffer.frag stored.

// On llvmpipe, gl_FragCoord and texelFetch cost several times what these and a plain lookup do.
in vec2 screen_uv;
in vec3 camera_ray;

uniform highp usampler2D gbuffer;
uniform float least_depth;  // Short of the camera's near plane.

Surface load_surface() { return unpack_surface(texture(gbuffer, screen_uv).xy, camera_ray, least_depth); }
