/* How events spell a trace's definitions, and the head of the file that explains that. */
#pragma once

#include "formats/kit/format.h"

/* Each piece is JSON, ready to be copied. */
struct weft_chrome_legend {
	const struct weft_archive *archive;
	GStringChunk *pieces;
	const char **locations, **tracks; /* ,"pid":1,"tid":2 */
	const char **counter_ids;         /* by location: ,"id":"thread 1", or empty */
	const char **regions;             /* ,"name":"solve","cat":"state" */
	const char **sites, **keys;       /* a string that no other has */
	uint32_t *processes;              /* by location, the one that it is shown under */
	uint32_t *first_tracks;           /* by location, or WEFT_NONE */
};

void weft_chrome_legend_init(struct weft_chrome_legend *legend, const struct weft_archive *archive);
void weft_chrome_legend_clear(struct weft_chrome_legend *legend);

/* Writes the definitions, opens the list of events, and names the processes and threads. So there
 * is an event before any that the trace has. */
bool weft_chrome_legend_write(const struct weft_chrome_legend *legend, struct weft_sink *sink,
			      GError **error);

static inline void weft_chrome_put_text(GString *out, const char *lead, const char *text)
{
	weft_encode_literal(out, lead);
	weft_encode_text(out, WEFT_FORMAT_JSON, text);
}

static inline void weft_chrome_put_integer(GString *out, const char *lead, int64_t value)
{
	weft_encode_literal(out, lead);
	weft_encode_integer(out, value);
}

static inline const char *weft_chrome_location_name(const struct weft_archive *archive,
						    uint32_t location)
{
	return weft_archive_text(archive, archive->locations[location].name);
}
