add_library(weft_table STATIC align.c table.c value.c)
target_link_libraries(weft_table PUBLIC weft_analysis m)
