/* The variables through which `weft record` steers the recorder. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* `name` ends with "=". False if the variable is unset, empty or too long. */
bool weft_setting_read(const char *name, char *value, size_t capacity);
