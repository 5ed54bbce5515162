weft_unit_test(notation weft_analysis weft_table)
weft_unit_test(outline weft_launch)

foreach(program faulty_archive sample_archive)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE weft_archive)
endforeach()
