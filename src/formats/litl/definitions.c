#include "formats/litl/decoding.h"

enum {
	DEEPEST_LOCATION = 4096
};

bool weft_litl_damaged(struct weft_litl_decoder *decoder, const char *cause)
{
	return weft_window_fail(&decoder->scan->window, decoder->offset, "%s", cause);
}

bool weft_litl_time(struct weft_litl_decoder *decoder, uint64_t word, int64_t *time)
{
	*time = (int64_t)(word - decoder->source->shift);
	return (*time >= -WEFT_FURTHEST_TIME && *time <= WEFT_FURTHEST_TIME) ||
	       weft_litl_damaged(decoder, "a time is more than 73 years");
}

bool weft_litl_need(struct weft_litl_decoder *decoder, enum weft_table table, uint64_t id,
		    uint32_t *index)
{
	*index = weft_litl_find(decoder->source, table, id);
	return *index != WEFT_NONE ||
	       weft_litl_damaged(decoder, "an event names something that is not defined");
}

void weft_litl_source_free(void *source)
{
	for (int table = 0; table < WEFT_DEFINITION_TABLES; table++)
		g_hash_table_unref(((struct weft_litl_source *)source)->indices[table]);
	g_free(source);
}

/* So small that sums of them cannot overflow. */
static int64_t count_of(uint64_t word)
{
	return (int64_t)MIN(word, UINT64_C(1) << 40);
}

static void take_trace(struct weft_litl_decoder *decoder)
{
	const uint64_t *words = decoder->words;
	struct weft_overview *facts = &decoder->import->facts;

	if ((decoder->source = g_hash_table_lookup(decoder->sources, &words[0])))
		return;
	decoder->source = g_new(struct weft_litl_source, 1);
	*decoder->source = (struct weft_litl_source){.identity = words[0],
						     .shift = words[1],
						     .number = g_hash_table_size(decoder->sources)};
	for (int table = 0; table < WEFT_DEFINITION_TABLES; table++)
		decoder->source->indices[table] = g_hash_table_new(NULL, NULL);
	g_hash_table_add(decoder->sources, decoder->source);
	facts->complete &= words[3] != 0;
	facts->dropped += count_of(words[4]);
	facts->open_receives += count_of(words[5]);
	facts->raced_messages += count_of(words[6]);
	facts->messages_left_out += count_of(words[7]);
	if (decoder->source->number == 0) {
		facts->wall_time_ns = CLAMP((int64_t)words[2], 0, WEFT_FURTHEST_TIME);
		facts->clock_error_ns = CLAMP((int64_t)words[8], -1, WEFT_FURTHEST_TIME);
		facts->command = decoder->texts[0];
		facts->filters = decoder->texts[1];
	}
}

static bool is_new(const struct weft_litl_decoder *decoder, enum weft_table table)
{
	return weft_litl_find(decoder->source, table, decoder->words[0]) == WEFT_NONE;
}

static void name_row(struct weft_litl_decoder *decoder, enum weft_table table, uint32_t index)
{
	if ((uint32_t)decoder->words[0] != WEFT_NONE)
		g_hash_table_insert(decoder->source->indices[table],
				    GUINT_TO_POINTER(decoder->words[0]),
				    GUINT_TO_POINTER(index + 1));
}

static void intern(struct weft_litl_decoder *decoder, enum weft_table table, const void *row)
{
	name_row(decoder, table, weft_builder_intern(decoder->builder, table, row));
}

static void take_location(struct weft_litl_decoder *decoder)
{
	const uint64_t *words = decoder->words;
	struct weft_location row = {
		.parent = weft_litl_find(decoder->source, WEFT_LOCATIONS, words[1]),
		.kind = words[2] % WEFT_LOCATION_KINDS,
		.name = decoder->texts[0],
		.type = decoder->texts[1],
		.job = (uint32_t)words[3],
		.rank = (uint32_t)words[4],
		.thread = (uint32_t)words[5]};
	uint32_t depth =
		row.parent == WEFT_NONE ? 0 : weft_litl_facts(decoder, row.parent)->depth + 1;

	if (!weft_litl_time(decoder, words[6], &row.start) ||
	    !weft_litl_time(decoder, words[7], &row.end))
		return;
	if (row.end < row.start || depth > DEEPEST_LOCATION ||
	    decoder->locations->len >= WEFT_MOST_LOCATIONS) {
		weft_window_fail(&decoder->scan->window, decoder->offset,
				 "a location ends before it begins, lies more than %d deep or is "
				 "one too many",
				 DEEPEST_LOCATION);
		return;
	}

	uint32_t index = weft_builder_add(decoder->builder, WEFT_LOCATIONS, &row);

	g_array_set_size(decoder->locations, index + 1);
	weft_litl_facts(decoder, index)->depth = depth;
	name_row(decoder, WEFT_LOCATIONS, index);
	weft_builder_stretch(decoder->builder, index, row.start);
	weft_builder_stretch(decoder->builder, index, row.end);
}

static void take_communicator(struct weft_litl_decoder *decoder)
{
	const uint64_t *words = decoder->words;
	struct weft_communicator row = {
		decoder->texts[1],
		weft_litl_find(decoder->source, WEFT_COMMUNICATORS, words[1]),
		{(uint32_t)words[2], (uint32_t)words[3]}};

	name_row(decoder, WEFT_COMMUNICATORS,
		 weft_builder_add(decoder->builder, WEFT_COMMUNICATORS, &row));
}

static void take_member(struct weft_litl_decoder *decoder)
{
	const uint64_t *words = decoder->words;
	uint32_t index, location, side = words[1] & 1;
	struct weft_communicator row;

	if (!weft_litl_need(decoder, WEFT_COMMUNICATORS, words[0], &index) ||
	    !weft_litl_need(decoder, WEFT_LOCATIONS, words[3], &location))
		return;
	weft_builder_get(decoder->builder, WEFT_COMMUNICATORS, index, &row);

	uint64_t member = (uint64_t)index << 33 | words[2] << 1 | side;

	if (words[2] >= row.sizes[side])
		weft_litl_damaged(decoder, "a rank lies outside its communicator");
	else if (g_hash_table_add(decoder->members, g_memdup2(&member, sizeof member)))
		weft_builder_join(decoder->builder, index, side, (uint32_t)words[2], location);
}

static void take_warning(struct weft_litl_decoder *decoder)
{
	weft_builder_intern(decoder->builder, WEFT_WARNINGS, &decoder->texts[1]);
}

static uint32_t colour_of(uint64_t word)
{
	return word <= 0xffffff ? (uint32_t)word : WEFT_NONE;
}

void weft_litl_take_definition(struct weft_litl_decoder *decoder, uint32_t code)
{
	const uint64_t *words = decoder->words;
	const weft_text *texts = decoder->texts;
	uint32_t region;

	switch (code) {
	case WEFT_LITL_TRACE:
		take_trace(decoder);
		break;
	case WEFT_LITL_TIME_UNIT:
		decoder->import->facts.time_unit = texts[1];
		break;
	case WEFT_LITL_WARNING:
		take_warning(decoder);
		break;
	case WEFT_LITL_LOCATION:
		if (is_new(decoder, WEFT_LOCATIONS))
			take_location(decoder);
		break;
	case WEFT_LITL_REGION:
		intern(decoder, WEFT_REGIONS,
		       &(struct weft_region){texts[0], texts[1], words[1] % WEFT_PARADIGMS,
					     colour_of(words[2])});
		break;
	case WEFT_LITL_MODULE:
		intern(decoder, WEFT_MODULES, &(struct weft_module){texts[0], texts[1]});
		break;
	case WEFT_LITL_SITE:
		intern(decoder, WEFT_SITES,
		       &(struct weft_site){(int64_t)words[2],
					   weft_litl_find(decoder->source, WEFT_MODULES, words[1]),
					   texts[0], texts[1], (uint32_t)words[3]});
		break;
	case WEFT_LITL_PLACE:
		if (weft_litl_need(decoder, WEFT_REGIONS, words[1], &region))
			intern(decoder, WEFT_PLACES,
			       &(struct weft_place){region, weft_litl_find(decoder->source,
									   WEFT_SITES, words[2])});
		break;
	case WEFT_LITL_KEY:
		intern(decoder, WEFT_KEYS,
		       &(struct weft_key){texts[0], texts[1], words[1] % WEFT_VALUE_TYPES,
					  colour_of(words[2])});
		break;
	case WEFT_LITL_COMMUNICATOR:
		if (is_new(decoder, WEFT_COMMUNICATORS))
			take_communicator(decoder);
		break;
	default:
		take_member(decoder);
	}
}
