#include "journal/fields.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

bool weft_fields_open(struct weft_fields *fields, const char *path, char separator)
{
	fields->descriptor = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
	fields->separator = separator;
	fields->position = fields->length = 0;
	return fields->descriptor >= 0;
}

static bool refill(struct weft_fields *fields)
{
	long count = syscall(SYS_read, fields->descriptor, fields->buffer, sizeof fields->buffer);

	fields->position = 0;
	fields->length = count > 0 ? (size_t)count : 0;
	return count > 0;
}

bool weft_fields_next(struct weft_fields *fields, char *field, size_t capacity)
{
	size_t length = 0;
	bool found = false;

	while (fields->position < fields->length || refill(fields)) {
		char next = fields->buffer[fields->position++];

		found = true;
		if (next == fields->separator)
			break;
		if (length + 1 < capacity)
			field[length++] = next;
	}
	field[length] = '\0';
	return found;
}

void weft_fields_close(struct weft_fields *fields)
{
	syscall(SYS_close, fields->descriptor);
}

bool weft_field_find(const char *path, const char *prefix, char *value, size_t capacity)
{
	struct weft_fields fields;
	size_t length = strlen(prefix);
	bool found = false;

	if (!weft_fields_open(&fields, path, '\0'))
		return false;
	while (!found && weft_fields_next(&fields, value, capacity))
		found = strncmp(value, prefix, length) == 0;
	weft_fields_close(&fields);
	if (found)
		memmove(value, value + length, strlen(value + length) + 1);
	return found;
}
