add_library(weft_recorder SHARED
  annotate.c clock.c complain.c define.c emit.c ending.c file.c filter.c identity.c interpose.c
  journal.c maps.c modules.c names.c process.c scratch.c settings.c stream.c system.c threads.c)
set_target_properties(weft_recorder PROPERTIES OUTPUT_NAME weft SOVERSION 0)
target_link_libraries(weft_recorder PRIVATE weft_journal Threads::Threads ${CMAKE_DL_LIBS})
# Shapes are a few words that were just stored one by one: wider loads of them stall.
target_compile_options(weft_recorder PRIVATE -fno-tree-vectorize -fno-plt)
# Bound at load, since lazy binding needs much stack. Never unloaded, since threads end in it.
target_link_options(weft_recorder PRIVATE
  LINKER:-z,now LINKER:-z,nodelete LINKER:-z,defs LINKER:--as-needed LINKER:-Bsymbolic-functions)

install(TARGETS weft_recorder LIBRARY DESTINATION lib)
install(FILES ${PROJECT_SOURCE_DIR}/include/weft/weft.h DESTINATION include/weft)
