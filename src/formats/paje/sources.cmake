target_sources(weft_formats PRIVATE
  paje/attributes.c paje/definitions.c paje/fields.c paje/links.c paje/notes.c paje/producers.c
  paje/read.c paje/records.c paje/replay.c paje/shapes.c paje/syntax.c paje/words.c
  paje/annotations.c paje/declarations.c paje/lines.c paje/moments.c paje/write.c)
