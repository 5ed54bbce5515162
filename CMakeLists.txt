cmake_minimum_required(VERSION 3.18)
project(weft VERSION 0.0.1 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
option(WEFT_FUZZ "Build the fuzz targets, as scripts/fuzz does" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 WEFT_VERSION="${PROJECT_VERSION}")
add_compile_options(-g -Wall -Wextra -Wshadow -Wstrict-prototypes -Wformat=2
                    $<$<BOOL:${WEFT_WERROR}>:-Werror>)
include_directories(src include)

# The build tree has the layout of an installation, so one relative path finds the libraries in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_LIBDIR lib)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.56)

foreach(folder journal recorder probes/mpi text archive symbols formats analysis edit table timeline server launch cli)
  add_subdirectory(src/${folder})
endforeach()

configure_file(src/weft.pc.in lib/pkgconfig/weft.pc @ONLY)
file(GLOB public_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/weft/*.h)
foreach(header ${public_headers})
  configure_file(${header} ${header} COPYONLY)
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/weft.pc DESTINATION lib/pkgconfig)
install(DIRECTORY include/weft DESTINATION include)

enable_testing()
add_subdirectory(tests)
