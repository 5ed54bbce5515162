pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw libelf zlib)

add_library(weft_symbols STATIC)
foreach(part symbols symbols_calls symbols_code symbols_debug_file symbols_dwarf symbols_elf
             symbols_module symbols_ranges)
  target_sources(weft_symbols PRIVATE ${CMAKE_CURRENT_LIST_DIR}/${part}.c)
endforeach()
# The C++ runtime provides the demangler.
target_link_libraries(weft_symbols PRIVATE PkgConfig::GLIB PkgConfig::LIBDW stdc++)
