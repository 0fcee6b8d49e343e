# Debian's python3-glad belongs to Debian's interpreter, which need not be the first on PATH.
find_program(GLAD_PYTHON python3 HINTS /usr/bin REQUIRED)
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
string(JOIN , extensions
  GL_KHR_debug GL_ARB_viewport_array GL_OES_viewport_array GL_ARB_shader_viewport_layer_array
  GL_EXT_color_buffer_float GL_EXT_geometry_shader GL_EXT_disjoint_timer_query)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h VERBATIM
  COMMAND ${GLAD_PYTHON} -m glad --quiet --reproducible --merge --out-path ${glad}
          --api gl:core=3.3,gles2=3.2 --extensions ${extensions} c --alias)
string(JOIN , extensions
  EGL_EXT_platform_base EGL_EXT_platform_device EGL_EXT_device_enumeration EGL_EXT_device_query
  EGL_EXT_device_drm EGL_MESA_platform_surfaceless)
add_custom_command(OUTPUT ${glad}/include/glad/egl.h DEPENDS ${glad}/src/gl.c VERBATIM
  COMMAND ${GLAD_PYTHON} -m glad --quiet --reproducible --out-path ${glad}
          --api egl=1.5 --extensions ${extensions} c)
add_library(omnishadow_glad STATIC ${glad}/src/gl.c ${glad}/include/glad/egl.h)
target_include_directories(omnishadow_glad SYSTEM PUBLIC ${glad}/include)
target_compile_definitions(omnishadow_glad PUBLIC EGL_NO_X11)

omnishadow_library(gl omnishadow_glad PRIVATE ${CMAKE_DL_LIBS})
