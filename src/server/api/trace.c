/* What the page needs to know once. */
#include "server/api/api.h"

#include "analysis/units.h"
#include "analysis/window/sweep.h"
#include "archive/order.h"
#include "timeline/figure/figure.h"
#include "timeline/layout/colour.h"
#include "timeline/layout/style.h"
#include "timeline/sheet/gutter.h"

enum {
	MOST_STATES = 2000, /* in the legend */
	WIDEST_BRANCH = 120,
	WIDEST_NAME = 170,
	NAME_PADDING = 24, /* with room for the fold's sign */
};

static int by_cost(const void *first, const void *second, void *palette)
{
	const struct weft_state *states = ((const struct weft_palette *)palette)->states;

	return WEFT_ORDER(states[*(const uint32_t *)second].run_ns,
			  states[*(const uint32_t *)first].run_ns);
}

static void put_state(GString *out, const struct weft_palette *palette,
		      const struct weft_palette *dark, uint32_t state)
{
	static const char *const families[] = {"Point to point", "Waiting", "Collectives",
					       "Other MPI", "Program"};

	weft_json_open(out, NULL, '{');
	weft_json_integer(out, "id", state);
	weft_json_text(out, "name", palette->states[state].name);
	weft_json_text(out, "family",
		       state < palette->first_gap
			       ? families[weft_family_of(palette->states[state].name)]
			       : NULL);
	weft_json_integer(out, "colour", palette->states[state].colour);
	weft_json_integer(out, "dark_colour", dark->states[state].colour);
	weft_json_integer(out, "run_ns", palette->states[state].run_ns);
	weft_json_close(out, '}');
}

struct usage {
	const struct weft_session *session;
	bool *of_state;
};

static void note_place(struct usage *usage, uint32_t place)
{
	const struct weft_session *session = usage->session;

	usage->of_state[session->palette->of_region[session->archive->places[place].region]] = true;
}

static void note_events(void *usage, const struct weft_digest *digest)
{
	note_place(usage, digest->subject);
}

/* Some tools define every name that they know of. */
static GArray *list_used_states(const struct weft_session *session, GError **error)
{
	const struct weft_archive *archive = session->archive;
	g_autofree bool *used = g_new0(bool, session->palette->count);
	struct usage usage = {session, used};
	struct weft_scope all = {archive,
				 archive->overview->start,
				 archive->overview->end,
				 session->ranks.of_location,
				 session->ranks.items->len,
				 NULL};
	struct weft_sweep events = weft_sweep_all(&all, WEFT_EVENTS);
	GArray *states = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (uint32_t i = 0; i < archive->counts[WEFT_RUN_TOTALS]; i++)
		note_place(&usage, archive->run_totals[i].place);
	weft_sweep_sum(&events, note_events, &usage, error);
	for (uint32_t i = 0; i < session->palette->first_gap; i++)
		if (used[i])
			g_array_append_val(states, i);
	return states;
}

static void put_states(GString *out, const struct weft_session *session, GError **error)
{
	const struct weft_palette *palette = session->palette;
	struct weft_palette dark = weft_palette_copy(palette, true);
	g_autoptr(GArray) states = list_used_states(session, error);

	g_array_sort_with_data(states, by_cost, (void *)palette);
	weft_json_integer(out, "unlisted_states", MAX(states->len, MOST_STATES) - MOST_STATES);
	weft_json_integer(out, "outside", palette->outside);
	weft_json_open(out, "states", '[');
	for (guint i = 0; i < MIN(states->len, MOST_STATES); i++)
		put_state(out, palette, &dark, g_array_index(states, uint32_t, i));
	for (uint32_t i = palette->first_gap; i < palette->count; i++)
		if (i >= palette->outside || session->has_gaps)
			put_state(out, palette, &dark, i);
	weft_json_close(out, ']');
	g_free(dark.states);
}

/* Where each level of the tree begins, and last where the plot does. */
static void put_gutter(GString *out, const struct weft_tree *tree)
{
	const struct weft_text_style style = {.size = WEFT_TEXT_SIZE};
	double branches[WEFT_GUTTER_LEVELS] = {0}, names[WEFT_GUTTER_LEVELS] = {0};
	size_t longest[WEFT_GUTTER_LEVELS][2] = {0};
	double x = 0, width = 0;

	for (uint32_t i = 0; i < tree->count; i++) {
		const struct weft_node *node = &tree->nodes[i];
		uint32_t level = MIN(node->depth, WEFT_GUTTER_LEVELS - 1);
		const char *text = node->depth == level ? node->name : node->lane.label;
		bool is_branch = !weft_node_is_leaf(tree, i) && node->lane.location != WEFT_NONE &&
				 level + 1 < WEFT_GUTTER_LEVELS;
		double *widest = is_branch ? &branches[level] : &names[level];

		if (strlen(text) <= longest[level][is_branch])
			continue;
		longest[level][is_branch] = strlen(text);
		*widest = MIN(weft_text_width(&style, text) + NAME_PADDING,
			      is_branch ? WIDEST_BRANCH : WIDEST_NAME);
	}
	weft_json_open(out, "gutter", '[');
	for (int level = 0; level < WEFT_GUTTER_LEVELS; level++) {
		weft_json_integer(out, NULL, (int64_t)x);
		width = MAX(width, x + names[level]);
		x += branches[level] || !names[MIN(level + 1, WEFT_GUTTER_LEVELS - 1)]
			     ? branches[level]
			     : MIN(names[level], WIDEST_BRANCH) / 2;
	}
	weft_json_integer(out, NULL, (int64_t)MAX(width, WIDEST_BRANCH));
	weft_json_close(out, ']');
}

static void put_flaws(GString *out, const struct weft_archive *archive)
{
	const struct weft_overview *overview = archive->overview;

	weft_json_flag(out, "complete", overview->complete);
	weft_json_integer(out, "dropped", overview->dropped);
	weft_json_integer(out, "unmatched",
			  overview->unmatched_sends + overview->unmatched_receives);
	weft_json_integer(out, "clock_error_ns", overview->clock_error_ns);
	weft_json_text(out, "filters", weft_archive_text(archive, overview->filters));
	weft_json_text(out, "time_unit", weft_archive_text(archive, overview->time_unit));
	weft_json_open(out, "warnings", '[');
	for (uint32_t i = 0; i < archive->counts[WEFT_WARNINGS]; i++)
		weft_json_text(out, NULL, weft_archive_text(archive, archive->warnings[i]));
	weft_json_close(out, ']');
}

void weft_answer_trace(struct weft_session *session, struct weft_request *request,
		       struct weft_reply *reply)
{
	const struct weft_archive *archive = session->archive;
	const struct weft_overview *overview = archive->overview;
	g_autofree char *origin = g_strdup_printf("%" G_GINT64_FORMAT, session->origin);
	GString *out = reply->body;
	bool nested = false;

	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++)
		nested |= archive->tracks[i].levels > 1;
	weft_json_open(out, NULL, '{');
	weft_json_text(out, "name", session->name);
	weft_json_text(out, "command", weft_archive_text(archive, overview->command));
	weft_json_text(out, "origin", origin);
	weft_json_integer(out, "duration", overview->end - session->origin);
	weft_json_integer(out, "end", weft_figure_end(overview, overview->start) - session->origin);
	weft_json_integer(out, "calls", overview->calls);
	weft_json_integer(out, "events", overview->events);
	weft_json_integer(out, "samples", overview->counter_samples);
	weft_json_integer(out, "messages", overview->messages);
	weft_json_flag(out, "nested", nested);
	put_flaws(out, archive);
	put_states(out, session, &request->error);
	put_gutter(out, session->tree);
	weft_json_open(out, "blocks", '[');
	for (guint i = 0; i < session->blocks.items->len; i++) {
		const struct weft_group *block =
			&g_array_index(session->blocks.items, struct weft_group, i);

		weft_json_open(out, NULL, '{');
		weft_json_text(out, "label", block->label);
		weft_json_flag(out, "ranked", block->ranked);
		weft_json_close(out, '}');
	}
	weft_json_close(out, ']');
	weft_json_close(out, '}');
}

void weft_answer_time(struct weft_session *session, struct weft_request *request,
		      struct weft_reply *reply)
{
	const struct weft_overview *overview = session->archive->overview;
	struct weft_selection moment = {0};

	if (!weft_time_parse(weft_request_text(request, "text"), &moment.from,
			     weft_request_error(request)))
		return;
	moment.to = moment.from;
	if (weft_selection_check(&moment, session->archive, weft_request_error(request)))
		weft_json_integer(reply->body, NULL, moment.from - overview->start);
}
