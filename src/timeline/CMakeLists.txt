pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

add_library(weft_timeline STATIC
  layout/arrows.c layout/cells.c layout/colour.c layout/columns.c layout/density.c layout/emphasis.c
  layout/lanes.c layout/marks.c layout/palette.c layout/rows.c layout/ruler.c
  layout/seams.c layout/style.c
  sheet/gutter.c sheet/lineup.c sheet/sheet.c sheet/tree.c
  figure/axes.c figure/counters.c figure/figure.c figure/labels.c figure/legend.c figure/line.c
  figure/plot.c figure/raster.c figure/states.c figure/symbols.c figure/traffic.c
  output/drawing.c output/encode.c output/image.c output/svg.c)
target_link_libraries(weft_timeline PUBLIC weft_analysis weft_archive PkgConfig::GLIB m
                                    PRIVATE PkgConfig::ZLIB ${CMAKE_DL_LIBS})

pkg_check_modules(CAIRO IMPORTED_TARGET pangocairo cairo-pdf)
if(NOT CAIRO_FOUND)
  message(STATUS "cairo with Pango was not found: `weft render` will write only SVG")
  return()
endif()

add_library(weft_painter MODULE output/painter.c)
target_link_libraries(weft_painter PRIVATE PkgConfig::CAIRO)
set_target_properties(weft_painter PROPERTIES OUTPUT_NAME weft-painter
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft)
install(TARGETS weft_painter LIBRARY DESTINATION lib/weft)
