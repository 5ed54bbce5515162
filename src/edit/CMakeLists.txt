add_library(weft_edit STATIC copier.c cut.c local.c merge.c naming.c piece.c split.c translator.c)
target_link_libraries(weft_edit PUBLIC weft_analysis weft_formats PRIVATE m)
