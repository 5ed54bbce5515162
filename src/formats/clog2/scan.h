/* Reads a CLOG2 file's preamble and records. */
#pragma once

#include "formats/clog2/layout.h"
#include "formats/kit/window.h"

struct weft_clog2_scan {
	struct weft_window window; /* which keeps any failure */
	bool big_endian, finalised;
	uint32_t block_size, world_size;
	uint64_t offset; /* of the record that was given last */
	uint64_t next, block_end;
	bool ended; /* by its last record, and not by the end of the file */
};

/* Close its window even if this fails; that gives the cause, unless `error` is set. */
bool weft_clog2_scan_open(struct weft_clog2_scan *scan, struct weft_input *input, GError **error);

void weft_clog2_scan_rewind(struct weft_clog2_scan *scan);

/* Gives it in the host's byte order. False at the end, and on failure. */
bool weft_clog2_scan_next(struct weft_clog2_scan *scan, struct weft_clog2_record *record);
