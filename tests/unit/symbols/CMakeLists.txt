# Driven by tests/test_symbols.py, which builds the binaries to look into.
add_executable(find_sources find_sources.c)
target_link_libraries(find_sources PRIVATE weft_symbols PkgConfig::GLIB)
