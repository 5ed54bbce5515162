#include "formats/clog2/clog2.h"

#include "formats/clog2/extras.h"
#include "formats/clog2/reading.h"

#include <string.h>

static void take_constant(struct weft_clog2_reader *reader, const struct weft_clog2_record *record)
{
	g_autofree char *name = g_strndup(record->constant.name, sizeof record->constant.name);
	gint64 zero;

	reader->numbered |= strcmp(name, WEFT_CLOG2_NUMBERED) == 0;
	if (strcmp(name, WEFT_CLOG2_INCOMPLETE) == 0)
		weft_import_lacks(reader->import,
				  "the log was written from a trace that lacks records");
	if (g_str_has_prefix(name, WEFT_CLOG2_ZERO) &&
	    g_ascii_string_to_signed(name + strlen(WEFT_CLOG2_ZERO), 10, -WEFT_FURTHEST_TIME,
				     WEFT_FURTHEST_TIME, &zero, NULL))
		reader->zero = zero;
}

static void read_definitions(struct weft_clog2_reader *reader)
{
	enum {
		FIRST = WEFT_CLOG2_KNOWN_SOLO_EVENTS
	};
	bool seen[WEFT_CLOG2_USER_EVENTS - FIRST] = {0};
	struct weft_clog2_record record;

	weft_clog2_scan_rewind(&reader->scan);
	while (weft_clog2_scan_next(&reader->scan, &record)) {
		switch (record.header.type) {
		case WEFT_CLOG2_STATE_DEFINITION:
		case WEFT_CLOG2_EVENT_DEFINITION:
			weft_clog2_define(reader->catalogue, &record);
			break;
		case WEFT_CLOG2_CONSTANT:
			take_constant(reader, &record);
			break;
		case WEFT_CLOG2_COMMUNICATOR:
			weft_clog2_enrol(reader->roster, &record);
			break;
		case WEFT_CLOG2_BARE_EVENT:
		case WEFT_CLOG2_CARGO_EVENT:
			if (record.event.id >= FIRST && record.event.id < WEFT_CLOG2_USER_EVENTS)
				seen[record.event.id - FIRST] = true;
			break;
		default:
			break;
		}
	}
	/* Programs choose low ids of their own too. Only the wrappers log the first solo event. */
	for (int32_t event = FIRST; event < WEFT_CLOG2_USER_EVENTS; event++)
		if (seen[event - FIRST] && (seen[0] || event / 2 == WEFT_CLOG2_FLUSH_STATE))
			weft_clog2_define_known(reader->catalogue, event);
}

static void report(struct weft_clog2_reader *reader)
{
	static const char *const words[WEFT_CLOG2_ODDITIES] = {
		[WEFT_CLOG2_OWNERLESS] = "records of an unknown communicator or rank, skipped",
		[WEFT_CLOG2_UNDEFINED] = "events with no definition, named by their ids",
		[WEFT_CLOG2_UNOPENED] = "ends of states that had not begun, skipped",
		[WEFT_CLOG2_UNCLOSED] = "states that never ended",
		[WEFT_CLOG2_LONE_STARTS] = "starts of states that have no end, kept as events",
		[WEFT_CLOG2_BACKWARDS] =
			"records that went back in time, moved to their thread's last",
		[WEFT_CLOG2_PEERLESS] = "sends and receives with no known peer, skipped",
		[WEFT_CLOG2_OVERFLOWED] = "negative sizes, taken as 0",
		[WEFT_CLOG2_UNGROUPED] =
			"collective calls whose fellow members the log does not tell",
		[WEFT_CLOG2_STRAY] = "records of collectives outside such a call, skipped"};
	struct weft_import *import = reader->import;

	if (!reader->scan.finalised)
		weft_import_lacks(import, "this is the log of one rank, which MPE has not merged");
	if (!reader->scan.ended)
		weft_import_lacks(import, "the log is cut short");
	weft_warn_of(import->builder, "definitions that differ from an earlier one, skipped",
		     reader->catalogue->conflicts);
	for (int i = 0; i < WEFT_CLOG2_ODDITIES; i++)
		weft_warn_of(import->builder, words[i], reader->oddities[i]);
	weft_warn_of(import->builder, "payloads that end before their format does",
		     reader->payloads.overruns);
}

bool weft_clog2_read(struct weft_import *import, GError **error)
{
	struct weft_clog2_reader reader = {.import = import};
	bool opened = weft_clog2_scan_open(&reader.scan, import->input, error);

	if (opened) {
		reader.catalogue = weft_clog2_catalogue_new(import->builder);
		reader.roster = weft_clog2_roster_new(&reader.scan);
		reader.payloads.builder = import->builder;
		read_definitions(&reader);
		weft_clog2_rehearse(&reader);
		weft_clog2_roster_define(reader.roster, import->builder);
		weft_clog2_replay(&reader);
		report(&reader);
		g_clear_pointer(&reader.lone_starts, g_hash_table_unref);
		weft_clog2_roster_free(reader.roster);
		weft_clog2_catalogue_free(reader.catalogue);
	}
	return weft_window_close(&reader.scan.window, error) && opened;
}
