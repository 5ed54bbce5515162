target_sources(weft_formats PRIVATE
  litl/chunks.c litl/decoder.c litl/definitions.c litl/encoder.c litl/format.c litl/plain.c
  litl/read.c litl/scan.c litl/transfers.c litl/write.c)
