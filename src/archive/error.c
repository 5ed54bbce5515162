#include "archive/error.h"

#include <errno.h>

bool weft_fail(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error,
			  g_error_new_valist(WEFT_ERROR, WEFT_ERROR_FAILED, format, arguments));
	va_end(arguments);
	return false;
}

bool weft_fail_errno(GError **error, const char *format, ...)
{
	const char *cause = g_strerror(errno);
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *action = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return weft_fail(error, "%s: %s", action, cause);
}
