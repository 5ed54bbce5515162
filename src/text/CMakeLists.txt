add_library(weft_text STATIC display.c encode.c sieve.c)
target_link_libraries(weft_text PUBLIC PkgConfig::GLIB PRIVATE m)
