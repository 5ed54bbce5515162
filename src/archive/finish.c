/* What the builder does once all records are in: pairing, totals and the commit. */
#include "archive/builder_state.h"

#include "archive/matcher.h"
#include "archive/order.h"
#include "archive/parallel.h"
#include "archive/series_writer.h"
#include "archive/store.h"
#include "archive/summariser.h"

#include <inttypes.h>

struct pass {
	struct weft_builder *builder;
	struct weft_archive *draft;
	struct weft_match_counts counts[WEFT_SPOOL_PARTS];
};

static int compare_members(const void *a, const void *b)
{
	const struct weft_member_range *x = a, *y = b;

	return weft_then(WEFT_ORDER(x->communicator, y->communicator),
			 weft_then(WEFT_ORDER(x->side, y->side), WEFT_ORDER(x->rank, y->rank)));
}

static void merge_members(GArray *members)
{
	struct weft_member_range *all = (struct weft_member_range *)members->data;
	guint ranges = 0;

	g_array_sort(members, compare_members);
	for (guint i = 0; i < members->len; i++) {
		struct weft_member_range *last = ranges > 0 ? &all[ranges - 1] : NULL;

		if (last && last->communicator == all[i].communicator &&
		    last->side == all[i].side && last->rank + last->count == all[i].rank) {
			if (last->count == 1)
				last->stride = (int32_t)(all[i].location - last->location);
			if (last->location + last->count * (uint32_t)last->stride ==
			    all[i].location) {
				last->count++;
				continue;
			}
		}
		all[ranges++] = all[i];
	}
	g_array_set_size(members, ranges);
}

/* Writes the definitions added since the last call. */
static void write_definitions(struct weft_builder *builder)
{
	for (enum weft_table table = 0; table < WEFT_DEFINITION_TABLES; table++) {
		const struct weft_schema *schema = &weft_schemas[table];
		const GArray *rows = builder->tables[table];
		struct weft_block block = {.table = table,
					   .number = weft_output_rows(builder->output, table)};

		for (; block.number < rows->len; block.number += block.rows) {
			block.rows = MIN(weft_schema_block_rows(schema),
					 rows->len - (guint)block.number);
			weft_output_write(builder->output, block,
					  rows->data + block.number * schema->row_size);
		}
	}
}

static bool match_part(void *context, uint32_t index, GError **error)
{
	struct pass *pass = context;

	return weft_match(pass->builder->spool, index, pass->draft, pass->builder->output,
			  pass->builder->strangers, &pass->counts[index], error);
}

static void warn_of(struct weft_builder *builder, int64_t count, const char *what)
{
	if (count > 0)
		weft_builder_warn(builder, "%s: %" PRId64, what, count);
}

static void report_pairing(const struct pass *pass, struct weft_overview *overview)
{
	struct weft_match_counts sum = {0};

	for (int i = 0; i < WEFT_SPOOL_PARTS; i++) {
		sum.hidden += pass->counts[i].hidden;
		sum.never_completed += pass->counts[i].never_completed;
		sum.uncertain += pass->counts[i].uncertain;
		sum.raced += pass->counts[i].raced;
		sum.backwards += pass->counts[i].backwards;
	}
	overview->messages_left_out += sum.hidden;
	overview->open_receives += sum.never_completed;
	warn_of(pass->builder, sum.never_completed,
		"receives that were posted but not seen to complete");
	warn_of(pass->builder, sum.uncertain,
		"sends and receives left unmatched because their order is not known");
	overview->raced_messages += sum.raced;
	warn_of(pass->builder, sum.raced,
		"messages that threads raced for, paired by size and time");
	warn_of(pass->builder, sum.backwards,
		"messages that seem to arrive before they were sent, since clocks differ");
}

static void count_records(const struct weft_builder *builder, struct weft_overview *overview)
{
	const GArray *locations = builder->tables[WEFT_LOCATIONS];
	struct weft_output *output = builder->output;

	overview->start = overview->end = 0;
	for (guint i = 0; i < locations->len; i++) {
		const struct weft_location *location =
			&g_array_index(locations, struct weft_location, i);

		overview->start = i ? MIN(overview->start, location->start) : location->start;
		overview->end = i ? MAX(overview->end, location->end) : location->end;
	}
	overview->tick_ns = builder->tick_ns;
	overview->spans = weft_output_rows(output, WEFT_SPANS);
	overview->events = weft_output_rows(output, WEFT_EVENTS);
	overview->counter_samples = weft_output_rows(output, WEFT_SAMPLES);
	overview->collectives = weft_output_rows(output, WEFT_COLLECTIVES);
	overview->unmatched_sends = weft_output_rows(output, WEFT_UNMATCHED_SENDS);
	overview->unmatched_receives = weft_output_rows(output, WEFT_UNMATCHED_RECEIVES);
	weft_output_messages(output, &overview->messages, &overview->message_bytes);
}

struct weft_archive *weft_builder_open(struct weft_builder *builder, GError **error)
{
	return weft_archive_adopt(weft_output_reopen(builder->output, error), error);
}

/* Leaves the archive whole, but for its directory. */
static bool complete(struct weft_builder *builder, struct weft_overview facts, GError **error)
{
	struct pass pass = {.builder = builder};

	merge_members(builder->tables[WEFT_MEMBER_RANGES]);
	write_definitions(builder);
	if (!weft_output_sync(builder->output, error) || !weft_spool_seal(builder->spool, error) ||
	    !(pass.draft = weft_builder_open(builder, error)))
		return false;

	bool done = weft_parallel_for(WEFT_SPOOL_PARTS, match_part, &pass, error) &&
		    weft_series_write(builder, pass.draft, error);

	if (builder->summariser && !weft_summariser_finish(builder->summariser, &facts) && done) {
		g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_TOO_LONG,
				    "the spans of all tracks add up to more than 292 years");
		done = false;
	}
	weft_archive_close(pass.draft);
	if (!done || !weft_output_sync(builder->output, error))
		return false;
	report_pairing(&pass, &facts);
	count_records(builder, &facts);
	weft_builder_add(builder, WEFT_OVERVIEW, &facts);
	write_definitions(builder);
	return weft_output_sync(builder->output, error);
}

bool weft_builder_finish(struct weft_builder *builder, struct weft_overview facts, GError **error)
{
	return complete(builder, facts, error) && weft_output_commit(builder->output, error);
}

struct weft_archive *weft_builder_finish_survey(struct weft_builder *builder, GError **error)
{
	if (!complete(builder, (struct weft_overview){.spans_per_bin = 1}, error))
		return NULL;
	return weft_builder_open(builder, error);
}
