/* Errors in what the user wrote on the command line. */
#pragma once

#include "archive/error.h"

/* Sets a WEFT_ERROR_USAGE and returns false. */
bool weft_fail_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
