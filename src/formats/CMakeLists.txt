include(journal/symbols.cmake)
