weft_unit_test(notation weft_analysis weft_table)
weft_unit_test(outline weft_launch)

add_executable(sample_archive sample_archive.c)
target_link_libraries(sample_archive PRIVATE weft_archive)
