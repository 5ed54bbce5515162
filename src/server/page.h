/* The files of web/, which the build puts into the binary. */
#pragma once

struct weft_page_file {
	const char *name, *text;
};

/* Ends with an empty entry. */
extern const struct weft_page_file weft_page_files[];
