/* Finds what each location's files hold, and says what is missing. */
#include "formats/otf2/reader/trace.h"

#include "archive/parallel.h"

#include <inttypes.h>

char *weft_otf2_file_of(const struct weft_otf2_trace *trace,
			const struct weft_otf2_container *location, const char *ending)
{
	return g_strdup_printf("%s/%" PRIu64 ".%s", trace->stem, location->id, ending);
}

static bool measure(void *context, uint32_t index, GError **error)
{
	const struct weft_otf2_trace *trace = context;
	struct weft_otf2_container *location = trace->rows[WEFT_OTF2_LOCATIONS]->pdata[index];
	g_autofree char *events = weft_otf2_file_of(trace, location, "evt");
	g_autofree char *definitions = weft_otf2_file_of(trace, location, "def");

	return weft_otf2_measure(events, WEFT_OTF2_EVENTS, trace->anchor.event_chunk,
				 &location->events, error) &&
	       weft_otf2_measure(definitions, WEFT_OTF2_LOCAL_DEFINITIONS,
				 trace->anchor.definition_chunk, &location->definitions, error);
}

struct tally {
	uint32_t count;
	const struct weft_otf2_container *first;
};

static void count(struct tally *tally, const struct weft_otf2_container *location)
{
	if (tally->count++ == 0)
		tally->first = location;
}

static void report(struct weft_otf2_trace *trace, struct tally tally, const char *ending,
		   const char *what)
{
	if (tally.count == 0)
		return;

	g_autofree char *path = weft_otf2_file_of(trace, tally.first, ending);
	const struct weft_otf2_extent *extent =
		ending[0] == 'e' ? &tally.first->events : &tally.first->definitions;
	g_autofree char *offset = extent->state == WEFT_OTF2_MISSING
					  ? g_strdup("")
					  : g_strdup_printf(", at offset %" PRIu64, extent->bytes);

	weft_import_lacks(trace->import, "%u of %u locations %s (first: %s%s)", tally.count,
			  trace->rows[WEFT_OTF2_LOCATIONS]->len, what, path, offset);
}

bool weft_otf2_survey(struct weft_otf2_trace *trace, GError **error)
{
	struct tally by_state[WEFT_OTF2_STATES] = {0}, unmapped = {0};
	bool any_mappings = false;

	if (!weft_parallel_for(trace->rows[WEFT_OTF2_LOCATIONS]->len, measure, trace, error))
		return false;
	WEFT_OTF2_EACH(struct weft_otf2_container, location, trace, WEFT_OTF2_LOCATIONS)
		any_mappings |= location->definitions.has_mappings;
	WEFT_OTF2_EACH(struct weft_otf2_container, location, trace, WEFT_OTF2_LOCATIONS) {
		enum weft_otf2_state own = location->definitions.state;

		if (location->events.state != WEFT_OTF2_MISSING || location->declared_events > 0)
			count(&by_state[location->events.state], location);
		/* Local definitions are optional, but without its mapping tables a location's
		 * events would get the wrong names. */
		if (location->events.records > 0 && own != WEFT_OTF2_WHOLE &&
		    (own != WEFT_OTF2_MISSING || any_mappings)) {
			count(&unmapped, location);
			location->events = (struct weft_otf2_extent){.state = WEFT_OTF2_DAMAGED};
		}
		trace->records += location->events.records;
	}
	report(trace, by_state[WEFT_OTF2_MISSING], "evt", "have no event file");
	report(trace, by_state[WEFT_OTF2_CUT], "evt", "have an event file that is cut short");
	report(trace, by_state[WEFT_OTF2_DAMAGED], "evt",
	       "have a damaged event file, which is read up to the damage");
	report(trace, unmapped, "def",
	       "are left empty, since their local definitions are missing or damaged");
	return true;
}
