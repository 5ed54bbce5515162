/* Reads the files of /proc field by field, with no allocation and no cancellation point. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct weft_fields {
	int descriptor;
	char separator;
	size_t position;
	size_t length;
	char buffer[512];
};

bool weft_fields_open(struct weft_fields *fields, const char *path, char separator);
/* Copies as much of the next field as fits, and a NUL. False at the end. */
bool weft_fields_next(struct weft_fields *fields, char *field, size_t capacity);
void weft_fields_close(struct weft_fields *fields);

/* In a file of NUL-terminated fields, finds the first with this prefix and gives what follows it.
 * `capacity` must allow for the prefix too. */
bool weft_field_find(const char *path, const char *prefix, char *value, size_t capacity);
