/* The tables behind the panels, as JSON or CSV. */
#include "analysis/window/times.h"
#include "analysis/window/traffic.h"
#include "archive/order.h"
#include "server/api/query.h"
#include "table/table.h"

#include <stdlib.h>

enum {
	MOST_PROFILE_ROWS = 2000, /* for the page; a CSV has all */
	MOST_PARTS = 24,          /* of a bar, likewise */
};

struct panel {
	struct weft_session *session;
	struct weft_request *request;
	struct weft_reply *reply;
	bool csv;
	const struct weft_groups *groups;
	struct weft_scope scope;
	FILE *stream;
	char *text;
	size_t size;
	struct weft_table_writer *table;
};

/* Charts take blocks of ranks, but a CSV has each rank. */
static struct panel begin(struct weft_session *session, struct weft_request *request,
			  struct weft_reply *reply, bool is_chart)
{
	bool csv =
		weft_request_choice(request, "format", (const char *const[]){"json", "csv", NULL});
	const struct weft_groups *groups = is_chart && !csv ? &session->blocks : &session->ranks;

	return (struct panel){.session = session,
			      .request = request,
			      .reply = reply,
			      .csv = csv,
			      .groups = groups,
			      .scope = weft_scope_read(session, request, groups)};
}

/* The last `page_only` columns are left out of a CSV. */
static void open_table(struct panel *panel, const struct weft_column *columns, size_t count,
		       size_t page_only)
{
	panel->stream = open_memstream(&panel->text, &panel->size);
	if (!panel->stream)
		g_error("out of memory");
	panel->table =
		weft_table_open(panel->stream, panel->csv ? WEFT_FORMAT_CSV : WEFT_FORMAT_JSON,
				columns, count - (panel->csv ? page_only : 0));
}

static void end(struct panel *panel)
{
	if (panel->table) {
		weft_table_close(panel->table, true, weft_request_error(panel->request));
		fclose(panel->stream);
		g_string_append_len(panel->reply->body, panel->text, (gssize)panel->size);
		free(panel->text);
	}
	if (panel->csv)
		panel->reply->type = "text/csv; charset=utf-8";
	weft_scope_free(panel->scope);
}

static void put_group(const struct panel *panel, uint32_t group)
{
	if (panel->csv)
		weft_table_name(panel->table, weft_group_label(panel->groups, group));
	else
		weft_table_integer(panel->table, group);
}

static void put_profile_row(const struct panel *panel, struct weft_names *names,
			    const struct weft_window_times *times,
			    const struct weft_window_row *row, double life)
{
	const struct weft_palette *palette = panel->session->palette;
	struct weft_table_writer *table = panel->table;

	weft_table_name(table, weft_session_region(panel->session, row->region));
	weft_table_name(table, names ? weft_names_site(names, row->site) : NULL);
	weft_table_name(table, weft_site_function(panel->scope.archive, row->site));
	weft_table_integer(table, row->calls);
	weft_table_integer(table, row->inclusive);
	weft_table_integer(table, row->exclusive);
	weft_table_integer(table, row->least);
	weft_table_name(table, weft_group_label(panel->groups, row->least_group));
	weft_table_integer(table, row->exclusive / MAX(times->tracked_groups, 1));
	weft_table_integer(table, row->most);
	weft_table_name(table, weft_group_label(panel->groups, row->most_group));
	if (!panel->csv) {
		weft_table_integer(table, row->region);
		weft_table_integer(table, (int32_t)row->site);
		weft_table_integer(table, palette->of_region[row->region]);
		weft_table_integer(table, palette->states[palette->of_region[row->region]].colour);
		weft_table_integer(table, (int64_t)MIN(life, (double)(INT64_MAX / 2)));
		weft_table_integer(table, times->rows->len);
	}
	weft_table_end_row(table);
}

void weft_answer_profile(struct weft_session *session, struct weft_request *request,
			 struct weft_reply *reply)
{
	static const struct weft_column columns[] = {
		{.name = "name"},     {.name = "site"},         {.name = "function"},
		{.name = "calls"},    {.name = "inclusive_ns"}, {.name = "exclusive_ns"},
		{.name = "least_ns"}, {.name = "least_on"},     {.name = "mean_ns"},
		{.name = "most_ns"},  {.name = "most_on"},      {.name = "region"},
		{.name = "site_id"},  {.name = "state"},        {.name = "colour"},
		{.name = "life_ns"},  {.name = "rows"},
	};
	bool by_site =
		weft_request_choice(request, "by", (const char *const[]){"region", "site", NULL});
	struct weft_names *names = by_site ? session->names : NULL;
	struct panel panel = begin(session, request, reply, false);
	struct weft_window_times times;

	if (!request->error) {
		if (weft_window_times_read(&panel.scope, names, &times, &request->error)) {
			guint count = panel.csv ? times.rows->len
						: MIN(times.rows->len, MOST_PROFILE_ROWS);
			double life = 0;

			for (uint32_t i = 0; i < panel.scope.group_count; i++)
				life += (double)times.lives[i];
			open_table(&panel, columns, G_N_ELEMENTS(columns), 6);
			for (guint i = 0; i < count; i++)
				put_profile_row(
					&panel, names, &times,
					&g_array_index(times.rows, struct weft_window_row, i),
					life);
		}
		weft_window_times_clear(&times);
	}
	end(&panel);
}

static int compare_parts(const void *first, const void *second)
{
	const struct weft_window_part *a = first, *b = second;

	return a->group != b->group ? WEFT_ORDER(a->group, b->group)
				    : WEFT_ORDER(b->exclusive, a->exclusive);
}

/* `part.region` is WEFT_NONE where the time is that of a whole `state`, or of several. */
static void put_part(const struct panel *panel, struct weft_window_part part, uint32_t state)
{
	const struct weft_state *states = panel->session->palette->states;

	if (part.exclusive <= 0)
		return;
	put_group(panel, part.group);
	weft_table_name(panel->table,
			state == WEFT_NONE ? "other regions"
			: state == panel->session->palette->outside && panel->session->has_gaps
				? "outside any call, or not recorded"
				: states[state].name);
	weft_table_integer(panel->table, part.exclusive);
	if (!panel->csv) {
		weft_table_index(panel->table, part.region);
		weft_table_index(panel->table, state);
		weft_table_index(panel->table,
				 state == WEFT_NONE ? WEFT_NONE : states[state].colour);
	}
	weft_table_end_row(panel->table);
}

static void put_bars(const struct panel *panel, const struct weft_window_times *times)
{
	const struct weft_palette *palette = panel->session->palette;
	const struct weft_window_part *parts = (const void *)times->parts->data;

	g_array_sort(times->parts, compare_parts);
	for (uint32_t group = 0, next = 0; group < panel->scope.group_count; group++) {
		struct weft_window_part others = {group, WEFT_NONE, 0};
		struct weft_window_part outside = {group, WEFT_NONE, times->lives[group]};

		for (uint32_t i = 0; next < times->parts->len && parts[next].group == group;
		     i++, next++) {
			outside.exclusive -= parts[next].exclusive;
			if (panel->csv || i < MOST_PARTS)
				put_part(panel, parts[next],
					 palette->of_region[parts[next].region]);
			else
				others.exclusive += parts[next].exclusive;
		}
		put_part(panel, others, WEFT_NONE);
		put_part(panel, outside, palette->outside);
	}
}

void weft_answer_split(struct weft_session *session, struct weft_request *request,
		       struct weft_reply *reply)
{
	static const struct weft_column columns[] = {{.name = "rank"},         {.name = "name"},
						     {.name = "exclusive_ns"}, {.name = "region"},
						     {.name = "state"},        {.name = "colour"}};
	struct panel panel = begin(session, request, reply, true);
	struct weft_window_times times;

	if (!request->error) {
		if (weft_window_times_read(&panel.scope, NULL, &times, &request->error)) {
			open_table(&panel, columns, G_N_ELEMENTS(columns), 3);
			put_bars(&panel, &times);
		}
		weft_window_times_clear(&times);
	}
	end(&panel);
}

static int compare_flows(const void *first, const void *second)
{
	const struct weft_flow *a = first, *b = second;

	return a->sender != b->sender ? WEFT_ORDER(a->sender, b->sender)
				      : WEFT_ORDER(a->receiver, b->receiver);
}

static GArray *read_flows(const struct panel *panel, int64_t sizes[WEFT_BUCKETS])
{
	return panel->request->error
		       ? NULL
		       : weft_window_traffic_read(&panel->scope, sizes, &panel->request->error);
}

void weft_answer_matrix(struct weft_session *session, struct weft_request *request,
			struct weft_reply *reply)
{
	static const struct weft_column columns[] = {{.name = "sender"},
						     {.name = "receiver"},
						     {.name = "messages"},
						     {.name = "bytes"},
						     {.name = "transfer_ns"}};
	struct panel panel = begin(session, request, reply, true);
	g_autoptr(GArray) flows = read_flows(&panel, (int64_t[WEFT_BUCKETS]){0});

	if (flows) {
		g_array_sort(flows, compare_flows);
		open_table(&panel, columns, G_N_ELEMENTS(columns), 0);
	}
	for (guint i = 0; flows && i < flows->len; i++) {
		const struct weft_flow *flow = &g_array_index(flows, struct weft_flow, i);

		put_group(&panel, flow->sender);
		put_group(&panel, flow->receiver);
		weft_table_integer(panel.table, flow->messages);
		weft_table_integer(panel.table, flow->bytes);
		weft_table_integer(panel.table, flow->ns);
		weft_table_end_row(panel.table);
	}
	end(&panel);
}

static void put_histogram(struct panel *panel, const struct weft_column columns[4],
			  const int64_t counts[WEFT_BUCKETS])
{
	open_table(panel, columns, 4, 1);
	for (int bucket = 0; bucket < WEFT_BUCKETS; bucket++) {
		uint64_t limit = UINT64_C(1) << bucket;

		if (counts[bucket] == 0)
			continue;
		weft_table_integer(panel->table, (int64_t)(limit / 2));
		weft_table_integer(panel->table, (int64_t)(limit - 1));
		weft_table_integer(panel->table, counts[bucket]);
		if (!panel->csv)
			weft_table_integer(panel->table, bucket);
		weft_table_end_row(panel->table);
	}
}

void weft_answer_durations(struct weft_session *session, struct weft_request *request,
			   struct weft_reply *reply)
{
	static const struct weft_column columns[] = {
		{.name = "least_ns"}, {.name = "most_ns"}, {.name = "count"}, {.name = "bucket"}};
	struct panel panel = begin(session, request, reply, false);
	g_autofree bool *regions = weft_regions_read(session, request);
	int64_t counts[WEFT_BUCKETS] = {0};

	if (!request->error &&
	    weft_window_durations_count(&panel.scope, regions, counts, &request->error))
		put_histogram(&panel, columns, counts);
	end(&panel);
}

void weft_answer_sizes(struct weft_session *session, struct weft_request *request,
		       struct weft_reply *reply)
{
	static const struct weft_column columns[] = {{.name = "least_bytes"},
						     {.name = "most_bytes"},
						     {.name = "count"},
						     {.name = "bucket"}};
	struct panel panel = begin(session, request, reply, true);
	int64_t counts[WEFT_BUCKETS] = {0};
	g_autoptr(GArray) flows = read_flows(&panel, counts);

	if (flows)
		put_histogram(&panel, columns, counts);
	end(&panel);
}
