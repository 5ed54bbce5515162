add_library(window_sample STATIC sample.c)
target_include_directories(window_sample PUBLIC ../archive)
target_link_libraries(window_sample PUBLIC archive_fixture weft_analysis)

foreach(name window_times window_search series)
  weft_unit_test(${name} window_sample m)
endforeach()
