file(GLOB_RECURSE page CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/web
     ${PROJECT_SOURCE_DIR}/web/*.html ${PROJECT_SOURCE_DIR}/web/*.css ${PROJECT_SOURCE_DIR}/web/*.js)
list(TRANSFORM page PREPEND ${PROJECT_SOURCE_DIR}/web/ OUTPUT_VARIABLE page_paths)
add_custom_command(OUTPUT page.c DEPENDS embed.cmake ${page_paths} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/web "-DFILES=${page}" -DOUTPUT=page.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

add_library(weft_server STATIC browser.c groups.c json.c request.c server.c session.c page.c
  api/details.c api/export.c api/focus.c api/haste.c api/panels.c api/picture.c api/point.c api/query.c
  api/scene.c api/search.c api/timeline.c api/trace.c)
target_link_libraries(weft_server PUBLIC weft_timeline PRIVATE weft_table ${CMAKE_DL_LIBS})

# Only its header is needed: see http.c.
pkg_check_modules(MHD libmicrohttpd>=0.9.71)
if(MHD_FOUND)
  pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
  target_sources(weft_server PRIVATE http.c)
  target_include_directories(weft_server SYSTEM PRIVATE ${MHD_INCLUDE_DIRS})
  target_compile_definitions(weft_server PRIVATE MHD_LIBDIR="${MHD_LIBDIR}")
  target_link_libraries(weft_server PRIVATE PkgConfig::ZSTD)
else()
  message(STATUS "libmicrohttpd was not found: `weft view` will be missing")
  target_sources(weft_server PRIVATE http_absent.c)
endif()
