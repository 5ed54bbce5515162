add_library(weft_text STATIC display.c encode.c)
target_link_libraries(weft_text PUBLIC PkgConfig::GLIB PRIVATE m)
