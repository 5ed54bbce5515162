add_library(timeline_sketch STATIC sketch.c)
target_link_libraries(timeline_sketch PUBLIC weft_timeline)

foreach(name timeline_rows timeline_overlay timeline_ruler timeline_palette)
  weft_unit_test(${name} timeline_sketch)
endforeach()

# For tests/test_render.py, which needs more ranks than a test can run.
add_executable(make_stencil make_stencil.c)
target_link_libraries(make_stencil PRIVATE timeline_sketch)

add_executable(make_run ${PROJECT_SOURCE_DIR}/bench/programs/make_run.c)
target_link_libraries(make_run PRIVATE weft_archive)
