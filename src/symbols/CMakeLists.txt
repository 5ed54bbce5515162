pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw libelf zlib)

add_library(weft_symbols STATIC calls.c code.c debug_file.c debug_info.c fortran.c mpi4py.c
            module.c ranges.c symbols.c tables.c)
# The C++ runtime provides the demangler.
target_link_libraries(weft_symbols PRIVATE PkgConfig::GLIB PkgConfig::LIBDW stdc++)
