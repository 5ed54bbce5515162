/* Spells the values of counters and attributes. */
#pragma once

#include "archive/archive.h"
#include "text/encode.h"

/* For any type of key but text. A member of a communicator is its world rank. */
void weft_value_encode(GString *out, enum weft_format format, const struct weft_archive *archive,
		       uint32_t key, union weft_value value);

/* The job of a member, since a world rank alone would pass for one of the first job. 0 for any
 * other attribute. */
uint32_t weft_attribute_job(const struct weft_archive *archive,
			    const struct weft_attribute *attribute);

/* Of any type, for people, and with its unit. Free it with g_free(). */
char *weft_value_text(const struct weft_archive *archive, struct weft_attribute attribute);
