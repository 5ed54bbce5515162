#include "recorder/settings.h"

#include "journal/fields.h"

#include <string.h>
#include <unistd.h>

bool weft_setting_read(const char *name, char *value, size_t capacity)
{
	size_t length = strlen(name);

	/* libc has no environment yet while a program's .preinit_array runs. */
	if (!environ)
		return weft_field_find("/proc/self/environ", name, value, capacity) && *value;
	for (char **entry = environ; *entry; entry++)
		if (strncmp(*entry, name, length) == 0)
			return memccpy(value, *entry + length, '\0', capacity) && *value;
	return false;
}
