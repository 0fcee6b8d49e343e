#pragma once

// The entry points of OpenGL 3.3 core and OpenGL ES 3.2, loaded by Context.
#include <glad/gl.h>
