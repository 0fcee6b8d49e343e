omnishadow_test(cli omnishadow_result omnishadow_image)
target_compile_definitions(cli_test PRIVATE OMNISHADOW_PROGRAM="$<TARGET_FILE:omnishadow>")
add_dependencies(cli_test omnishadow)
