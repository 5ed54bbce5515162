#include "formats/chrome/names.h"

#include "formats/chrome/numbers.h"
#include "formats/kit/mpi_names.h"

/* The keys of one name. Where the file defines it, there is only the one of `type`. */
struct keys {
	uint32_t by_type[WEFT_VALUE_TYPES];
	bool is_defined;
	enum weft_value_type type;
};

/* The colours that "cname" may ask for, but for those of Chrome's own tools. */
static const struct {
	const char *name;
	uint32_t colour;
} colours[] = {
	{"thread_state_uninterruptible", 0xb67d8f},
	{"thread_state_iowait", 0xff8c00},
	{"thread_state_running", 0x7ec894},
	{"thread_state_runnable", 0x85a0d2},
	{"thread_state_sleeping", 0xf0f0f0},
	{"thread_state_unknown", 0xc79b7d},
	{"generic_work", 0x7d7d7d},
	{"good", 0x007d00},
	{"bad", 0xb47d00},
	{"terrible", 0xb40000},
	{"black", 0x000000},
	{"grey", 0xdddddd},
	{"white", 0xffffff},
	{"yellow", 0xffff00},
	{"olive", 0x646400},
	{"rail_response", 0x4387fd},
	{"rail_animation", 0xf44a3f},
	{"rail_idle", 0xee8e00},
	{"rail_load", 0x0da861},
	{"startup", 0xe6e600},
	{"cq_build_running", 0xffff77},
	{"cq_build_passed", 0x99ee66},
	{"cq_build_failed", 0xee8888},
	{"cq_build_abandoned", 0xbbbbbb},
};

static GHashTable *new_table(GDestroyNotify free_value)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

/* WEFT_NONE if it is not there. */
static inline uint32_t look_up(GHashTable *table, const char *key)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(table, key)) - 1;
}

static uint32_t remember(GHashTable *table, const char *key, uint32_t index)
{
	g_hash_table_insert(table, g_strdup(key), GUINT_TO_POINTER(index + 1));
	return index;
}

void weft_chrome_names_init(struct weft_chrome_names *names, struct weft_builder *builder)
{
	*names = (struct weft_chrome_names){
		.builder = builder,
		.regions = new_table(NULL),
		.places = new_table(NULL),
		.keys = new_table(g_free),
		.texts = new_table(NULL),
		.sites = new_table(NULL),
		.series_by_name = new_table(NULL),
		.place_regions = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
		.series = g_array_new(FALSE, FALSE, sizeof(struct weft_chrome_series)),
		.key = g_string_new(NULL),
		.recent_places = g_new0(struct weft_chrome_memo, 1),
		.thread_time_key = WEFT_NONE};
}

void weft_chrome_names_clear(struct weft_chrome_names *names)
{
	GHashTable *tables[] = {names->regions, names->places, names->keys,
				names->texts,   names->sites,  names->series_by_name};

	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		g_hash_table_unref(tables[i]);
	g_array_unref(names->place_regions);
	g_array_unref(names->series);
	g_string_free(names->key, TRUE);
	g_free(names->recent_places);
}

static uint32_t colour_of(const struct weft_chrome_event *event)
{
	const char *name = weft_chrome_field(event, WEFT_CHROME_CNAME);

	for (size_t i = 0; *name && i < G_N_ELEMENTS(colours); i++)
		if (strcmp(colours[i].name, name) == 0)
			return colours[i].colour;
	return WEFT_NONE;
}

static uint32_t region_of(struct weft_chrome_names *names, const struct weft_chrome_event *event,
			  const struct weft_chrome_value *parts)
{
	const char *name = weft_chrome_text(event, parts[0]);
	uint32_t defined = look_up(names->regions, weft_chrome_join(names->key, event, parts, 2));

	if (defined != WEFT_NONE)
		return defined;
	return weft_builder_intern(
		names->builder, WEFT_REGIONS,
		&(struct weft_region){
			weft_builder_text(names->builder, name),
			weft_builder_text(names->builder, weft_chrome_text(event, parts[1])),
			weft_mpi_is_call(name) ? WEFT_PARADIGM_MPI : WEFT_PARADIGM_USER,
			colour_of(event)});
}

/* `parts` are the name, the category and, of `count`, the site and the colour. */
static uint32_t find_place(struct weft_chrome_names *names, const struct weft_chrome_event *event,
			   const struct weft_chrome_value *parts, size_t count)
{
	uint32_t place = look_up(names->places, weft_chrome_join(names->key, event, parts, count));

	if (G_LIKELY(place != WEFT_NONE))
		return place;

	struct weft_place row = {region_of(names, event, parts),
				 look_up(names->sites, weft_chrome_text(event, parts[2]))};

	place = weft_builder_intern(names->builder, WEFT_PLACES, &row);
	if (place == names->place_regions->len)
		g_array_append_val(names->place_regions, row.region);
	return remember(names->places, weft_chrome_join(names->key, event, parts, count), place);
}

uint32_t weft_chrome_place(struct weft_chrome_names *names, const struct weft_chrome_event *event,
			   struct weft_chrome_value name, struct weft_chrome_value site)
{
	struct weft_chrome_value parts[] = {name, event->fields[WEFT_CHROME_CAT], site,
					    event->fields[WEFT_CHROME_CNAME]};
	size_t count = parts[3].size ? 4 : site.size ? 3 : 2;
	uint32_t *place = weft_chrome_recall(names->recent_places, event, parts, count);

	if (*place == WEFT_NONE)
		*place = find_place(names, event, parts, count);
	return *place;
}

static struct keys *add_keys(struct weft_chrome_names *names, const char *name)
{
	struct keys *keys = g_new0(struct keys, 1);

	memset(keys->by_type, 0xff, sizeof keys->by_type);
	g_hash_table_insert(names->keys, g_strdup(name), keys);
	return keys;
}

/* The table is quicker than the builder's, which checks and locks. */
static union weft_value text_of(struct weft_chrome_names *names, const char *text)
{
	uint32_t known = look_up(names->texts, text);

	return (union weft_value){
		known != WEFT_NONE
			? known
			: remember(names->texts, text, weft_builder_text(names->builder, text))};
}

static double real_of(union weft_value value, enum weft_value_type type)
{
	return type == WEFT_VALUE_REAL       ? value.real
	       : type == WEFT_VALUE_UNSIGNED ? (double)(uint64_t)value.integer
					     : (double)value.integer;
}

static bool parse_as(struct weft_chrome_names *names, enum weft_value_type wanted, const char *text,
		     union weft_value *value)
{
	if (wanted == WEFT_VALUE_TEXT) {
		*value = text_of(names, text);
		return true;
	}

	enum weft_value_type type = weft_chrome_parse_number(text, value);

	if (wanted == WEFT_VALUE_REAL)
		value->real = real_of(*value, type);
	return type != WEFT_VALUE_TEXT && (type != WEFT_VALUE_REAL || wanted == type);
}

bool weft_chrome_attribute(struct weft_chrome_names *names, const char *name, const char *text,
			   enum weft_chrome_type type, struct weft_chrome_attribute *attribute)
{
	struct keys *keys = g_hash_table_lookup(names->keys, name);

	if (G_UNLIKELY(!keys))
		keys = add_keys(names, name);
	if (keys->is_defined) {
		attribute->key = keys->by_type[keys->type];
		return parse_as(names, keys->type, text, &attribute->value);
	}

	enum weft_value_type found = type == WEFT_CHROME_NUMBER
					     ? weft_chrome_parse_number(text, &attribute->value)
					     : WEFT_VALUE_TEXT;

	if (G_UNLIKELY(keys->by_type[found] == WEFT_NONE))
		keys->by_type[found] = weft_builder_intern(
			names->builder, WEFT_KEYS,
			&(struct weft_key){weft_builder_text(names->builder, name), 0, found,
					   WEFT_NONE});
	attribute->key = keys->by_type[found];
	if (found == WEFT_VALUE_TEXT)
		attribute->value = text_of(names, text);
	return true;
}

uint32_t weft_chrome_thread_time_key(struct weft_chrome_names *names)
{
	if (G_UNLIKELY(names->thread_time_key == WEFT_NONE))
		names->thread_time_key = weft_builder_intern(
			names->builder, WEFT_KEYS,
			&(struct weft_key){weft_builder_text(names->builder, "thread_time"),
					   weft_builder_text(names->builder, "ns"),
					   WEFT_VALUE_INTEGER, WEFT_NONE});
	return names->thread_time_key;
}

/* `parts` are the counter's name, the series' name and the id. */
static uint32_t add_series(struct weft_chrome_names *names, const struct weft_chrome_event *event,
			   const struct weft_chrome_value *parts)
{
	const char *line = weft_chrome_text(event, parts[1]);
	g_autoptr(GString) name = g_string_new(weft_chrome_text(event, parts[0]));
	const struct keys *keys = g_hash_table_lookup(names->keys, name->str);
	struct weft_chrome_series series = {.colour = colour_of(event), .key = WEFT_NONE};

	if (keys && keys->is_defined && strcmp(line, "value") == 0) {
		series.type = keys->type;
		series.key = keys->by_type[keys->type];
	} else {
		if (parts[2].size)
			g_string_append_printf(name, "[%s]", weft_chrome_text(event, parts[2]));
		if (!name->len ||
		    (*line && strcmp(line, "value") != 0 && strcmp(line, name->str) != 0))
			g_string_append_printf(name, "%s%s", name->len ? " " : "", line);
		series.name = weft_builder_text(names->builder, name->str);
	}
	return remember(names->series_by_name, names->key->str,
			g_array_append_val(names->series, series)->len - 1);
}

bool weft_chrome_sample(struct weft_chrome_names *names, const struct weft_chrome_event *event,
			const struct weft_chrome_argument *argument,
			struct weft_chrome_sample *sample)
{
	const char *text = weft_chrome_text(event, argument->value);
	struct weft_chrome_value parts[] = {
		event->fields[WEFT_CHROME_NAME], argument->name,
		event->fields[weft_chrome_has(event, WEFT_CHROME_ID) ? WEFT_CHROME_ID
								     : WEFT_CHROME_LOCAL_ID]};

	sample->series = look_up(names->series_by_name,
				 weft_chrome_join(names->key, event, parts, G_N_ELEMENTS(parts)));
	if (G_UNLIKELY(sample->series == WEFT_NONE))
		sample->series = add_series(names, event, parts);

	struct weft_chrome_series *series =
		&g_array_index(names->series, struct weft_chrome_series, sample->series);

	if (series->key != WEFT_NONE)
		return parse_as(names, sample->type = series->type, text, &sample->value);
	sample->type = weft_chrome_parse_number(text, &sample->value);
	series->has_real |= sample->type == WEFT_VALUE_REAL;
	series->has_unsigned |= sample->type == WEFT_VALUE_UNSIGNED;
	series->has_negative |= sample->type == WEFT_VALUE_INTEGER && sample->value.integer < 0;
	return sample->type != WEFT_VALUE_TEXT;
}

struct weft_sample weft_chrome_settle_sample(struct weft_chrome_names *names, int64_t time,
					     const struct weft_chrome_sample *sample)
{
	struct weft_chrome_series *series =
		&g_array_index(names->series, struct weft_chrome_series, sample->series);
	union weft_value value = sample->value;

	if (G_UNLIKELY(series->key == WEFT_NONE)) {
		series->type = series->has_real || (series->has_unsigned && series->has_negative)
				       ? WEFT_VALUE_REAL
			       : series->has_unsigned ? WEFT_VALUE_UNSIGNED
						      : WEFT_VALUE_INTEGER;
		series->key = weft_builder_intern(
			names->builder, WEFT_KEYS,
			&(struct weft_key){series->name, 0, series->type, series->colour});
	}
	if (series->type == WEFT_VALUE_REAL)
		value.real = real_of(value, sample->type);
	return (struct weft_sample){time, value, series->key};
}

void weft_chrome_define_region(struct weft_chrome_names *names, const char *name, const char *type,
			       uint32_t region)
{
	g_autofree char *key =
		g_strconcat(name ? name : "", "\xff", type ? type : "", "\xff", NULL);

	remember(names->regions, key, region);
}

void weft_chrome_define_site(struct weft_chrome_names *names, const char *label, uint32_t site)
{
	remember(names->sites, label, site);
}

void weft_chrome_define_key(struct weft_chrome_names *names, const char *label,
			    const struct weft_key *key)
{
	struct keys *keys = add_keys(names, label);

	keys->is_defined = true;
	keys->type = key->value_type;
	keys->by_type[keys->type] = weft_builder_intern(names->builder, WEFT_KEYS, key);
}
