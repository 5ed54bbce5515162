/* What the fuzz targets share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Opens a trace. If it is accepted, aborts unless its archive is sound and can be walked. */
void exercise(const char *path);
