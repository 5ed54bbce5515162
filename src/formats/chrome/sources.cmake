pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET yajl>=2)
target_link_libraries(weft_formats PRIVATE PkgConfig::YAJL)
target_sources(weft_formats PRIVATE
  chrome/actors.c chrome/chrome.c chrome/definitions.c chrome/feeder.c chrome/flows.c
  chrome/head.c chrome/intake.c chrome/lanes.c chrome/layouts.c chrome/legend.c chrome/marks.c
  chrome/names.c chrome/numbers.c chrome/pairs.c chrome/parser.c chrome/replay.c chrome/scanner.c
  chrome/stretch.c chrome/write.c)
