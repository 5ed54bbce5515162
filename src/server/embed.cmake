# Writes the FILES of FOLDER into OUTPUT, as the weft_page_files of page.h.
set(source "/* Made by embed.cmake. */\n#include \"server/page.h\"\n\n")
string(APPEND source "const struct weft_page_file weft_page_files[] = {\n")
foreach(name ${FILES})
  file(READ ${FOLDER}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND source "\t{\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}\t{0},\n};\n")
