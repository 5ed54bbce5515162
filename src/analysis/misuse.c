#include "analysis/misuse.h"

bool weft_fail_usage(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error,
			  g_error_new_valist(WEFT_ERROR, WEFT_ERROR_USAGE, format, arguments));
	va_end(arguments);
	return false;
}
