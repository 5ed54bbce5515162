/* Outside the traced program, a function that can fail returns false or NULL and sets a GError
 * whose message names the file and the cause. Running out of memory ends the process. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define WEFT_ERROR g_quark_from_static_string("weft-error")

enum weft_error_code {
	WEFT_ERROR_FAILED,
	WEFT_ERROR_USAGE,    /* the command line is wrong */
	WEFT_ERROR_EMPTY,    /* the run recorded nothing */
	WEFT_ERROR_TOO_LONG, /* a total would overflow; the message names no file yet */
};

/* Both return false. The second appends the text of errno. */
bool weft_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool weft_fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
