pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

add_library(weft_formats STATIC native.c open.c registry.c)
target_link_libraries(weft_formats PUBLIC weft_archive weft_text
                                   PRIVATE weft_journal weft_symbols PkgConfig::ZLIB m)

# Each folder adds its own sources and libraries.
file(GLOB parts CONFIGURE_DEPENDS */sources.cmake)
foreach(part ${parts})
  include(${part})
endforeach()
