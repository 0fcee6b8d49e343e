# omnishadow_embed(TARGET FUNCTION FOLDER) compiles every file under FOLDER into TARGET, as
#
#   namespace omnishadow { const std::map<std::string_view, std::string_view>& FUNCTION(); }
#
# which maps each path, relative to FOLDER, to its text. The target declares the function itself.

if(CMAKE_SCRIPT_MODE_FILE)
  set(rows "")
  foreach(file IN LISTS FILES)
    file(READ ${file} text)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${FOLDER} OUTPUT_VARIABLE name)
    string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include <map>\n#include <string_view>\nnamespace omnishadow {\n"
       "const std::map<std::string_view, std::string_view>& ${FUNCTION}() {\n"
       "static const std::map<std::string_view, std::string_view> files{\n${rows}};\nreturn files;\n}\n}\n")
  return()
endif()

function(omnishadow_embed target function folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  # The command names the files, so that it runs again when one is removed.
  add_custom_command(OUTPUT ${output} DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DFILES=${files}" -DFUNCTION=${function} -DOUTPUT=${output}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
