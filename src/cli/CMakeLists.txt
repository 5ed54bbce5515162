add_executable(weft check.c convert.c cut.c dump.c info.c main.c merge.c meter.c options.c print.c
                    profile.c record.c render.c split.c summary.c view.c listing/communication.c
                    listing/communicators.c listing/listing.c listing/local.c)
target_link_libraries(weft PRIVATE weft_analysis weft_edit weft_formats weft_launch weft_server weft_table
                                   weft_timeline)
if(TARGET weft_painter)
  add_dependencies(weft weft_painter)
endif()
install(TARGETS weft DESTINATION bin)
