omnishadow_library(score omnishadow_image)
# Its loops over pixels need the vectoriser that -O2 holds back.
target_compile_options(omnishadow_score PRIVATE $<$<CONFIG:Release>:-O3>)
