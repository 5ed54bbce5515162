#include "server/api/query.h"

#include "analysis/misuse.h"
#include "text/sieve.h"
#include "timeline/sheet/lineup.h"

#include <inttypes.h>

static const char kind_letters[] = "-sem";

int64_t weft_request_time(const struct weft_session *session, struct weft_request *request,
			  const char *name, int64_t fallback)
{
	int64_t origin = session->origin;

	return origin + weft_request_integer(request, name, -WEFT_FURTHEST_DRAWN - origin,
					     WEFT_FURTHEST_DRAWN - origin, fallback - origin);
}

static void leave_out_filtered(const struct weft_session *session, struct weft_request *request,
			       uint32_t *groups, const bool **tracks)
{
	const struct weft_archive *archive = session->archive;
	struct weft_wishes wishes = {.filter = weft_request_text(request, "filter")};
	struct weft_lineup lineup = {0};
	g_autofree bool *shown = g_new0(bool, archive->counts[WEFT_LOCATIONS] + 1);

	if (*wishes.filter &&
	    weft_lineup_make(session->tree, &wishes, &lineup, weft_request_error(request))) {
		bool *passing = g_new0(bool, archive->counts[WEFT_TRACKS] + 1);

		*tracks = passing;
		for (uint32_t i = 0; i < lineup.leaves.count; i++) {
			const struct weft_lane *lane =
				&session->tree->nodes[lineup.leaves.items[i]].lane;

			passing[MIN(lane->track, archive->counts[WEFT_TRACKS])] = true;
			shown[lane->location] |= lane->series == WEFT_NONE;
			shown[weft_location_process(archive, lane->location)] |=
				lane->series == WEFT_NONE;
		}
		for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
			groups[i] = shown[i] ? groups[i] : WEFT_NONE;
	}
	weft_lineup_clear(&lineup);
}

struct weft_scope weft_scope_read(const struct weft_session *session, struct weft_request *request,
				  const struct weft_groups *groups)
{
	const struct weft_archive *archive = session->archive;
	uint32_t count = archive->counts[WEFT_LOCATIONS];
	uint32_t *chosen = g_memdup2(groups->of_location, (count + 1) * sizeof *chosen);
	uint32_t block = weft_request_index(request, "block", session->blocks.items->len);
	struct weft_scope scope = {
		archive,
		weft_request_time(session, request, "first", archive->overview->start),
		weft_request_time(session, request, "last", archive->overview->end),
		chosen,
		groups->items->len,
		NULL};

	if (scope.from > scope.to)
		weft_request_refuse(request, "last", "no earlier than 'first'");
	leave_out_filtered(session, request, chosen, &scope.tracks);
	for (uint32_t i = 0; block != WEFT_NONE && i < count; i++)
		chosen[i] = session->blocks.of_location[i] == block ? chosen[i] : WEFT_NONE;
	return scope;
}

void weft_scope_free(struct weft_scope scope)
{
	g_free((void *)scope.groups);
	g_free((void *)scope.tracks);
}

bool *weft_regions_read(const struct weft_session *session, struct weft_request *request)
{
	uint32_t count = session->archive->counts[WEFT_REGIONS];
	uint32_t region = weft_request_index(request, "region", count);
	const char *text = weft_request_text(request, "find");
	g_autoptr(GError) fault = NULL;
	g_autoptr(GRegex) sieve = *text ? weft_sieve_new(text, &fault) : NULL;

	if (fault)
		weft_fail_usage(weft_request_error(request), "%s", fault->message);
	if (!sieve && region == WEFT_NONE)
		return NULL;

	bool *regions = g_new(bool, count + 1);

	for (uint32_t i = 0; i < count; i++)
		regions[i] =
			(region == WEFT_NONE || i == region) &&
			(!sieve || g_regex_match(sieve, weft_session_region(session, i), 0, NULL));
	return regions;
}

bool *weft_places_read(const struct weft_session *session, struct weft_request *request)
{
	const struct weft_archive *archive = session->archive;
	g_autofree bool *regions = weft_regions_read(session, request);
	/* -1 asks for the calls that have no site. */
	int64_t site = weft_request_integer(request, "site", -1,
					    (int64_t)archive->counts[WEFT_SITES] - 1, -2);

	if (!regions)
		return NULL;

	bool *places = g_new(bool, archive->counts[WEFT_PLACES] + 1);
	struct weft_names *names = site > -2 ? session->names : NULL;

	/* A line that was compiled to several calls has several sites. */
	for (uint32_t i = 0; i < archive->counts[WEFT_PLACES]; i++)
		places[i] = regions[archive->places[i].region] &&
			    (!names || weft_names_site(names, archive->places[i].site) ==
					       weft_names_site(names, (uint32_t)site));

	return places;
}

void weft_item_put(GString *out, const char *name, struct weft_item item)
{
	char text[80];

	g_snprintf(text, sizeof text, "%c.%" PRId64 ".%u.%" PRId64, kind_letters[item.kind],
		   item.time, item.owner, item.number);
	weft_json_text(out, name, item.kind == WEFT_ITEM_NONE ? NULL : text);
}

struct weft_item weft_item_read(const struct weft_session *session, struct weft_request *request,
				const char *name)
{
	g_auto(GStrv) parts = g_strsplit(weft_request_text(request, name), ".", -1);
	const char *letter =
		parts[0] && strlen(parts[0]) == 1 ? strchr(kind_letters + 1, parts[0][0]) : NULL;
	struct weft_item item = {.kind = letter ? letter - kind_letters : WEFT_ITEM_NONE};
	uint32_t owners =
		session->archive
			->counts[item.kind == WEFT_ITEM_SPAN ? WEFT_TRACKS : WEFT_LOCATIONS];
	guint64 owner;

	if (letter && g_strv_length(parts) == 4 &&
	    g_ascii_string_to_signed(parts[1], 10, -WEFT_FURTHEST_DRAWN, WEFT_FURTHEST_DRAWN,
				     &item.time, NULL) &&
	    g_ascii_string_to_unsigned(parts[2], 10, 0, UINT32_MAX, &owner, NULL) &&
	    owner < owners &&
	    g_ascii_string_to_signed(parts[3], 10, 0, INT64_MAX, &item.number, NULL)) {
		item.owner = (uint32_t)owner;
		return item;
	}
	if (parts[0])
		weft_request_refuse(request, name, "a record of this trace");
	return (struct weft_item){0};
}
