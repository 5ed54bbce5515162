add_library(weft_formats STATIC open.c)
foreach(part accesses bridges chunks clocks communicators handles import jobs journal locations pack places polls replay
             run shapes stack strand transfers verdict watch)
  target_sources(weft_formats PRIVATE journal/${part}.c)
endforeach()
target_link_libraries(weft_formats PUBLIC weft_archive PRIVATE weft_journal weft_symbols m)
