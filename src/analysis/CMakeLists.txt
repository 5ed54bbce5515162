add_library(weft_analysis STATIC census.c display.c misuse.c names.c profile.c selection.c units.c)
target_link_libraries(weft_analysis PUBLIC weft_archive PkgConfig::GLIB)
