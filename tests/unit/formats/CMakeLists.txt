weft_unit_test(clock_step weft_formats)
weft_unit_test(sorter weft_formats)

add_executable(random_trace random_trace.c)
target_link_libraries(random_trace PRIVATE weft_archive)
