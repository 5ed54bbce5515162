add_library(weft_journal STATIC chunk.c fields.c launch.c ranks.c)
set_target_properties(weft_journal PROPERTIES POSITION_INDEPENDENT_CODE ON)
