#include "formats/clog2/legend.h"

#include "formats/clog2/colours.h"
#include "formats/kit/mpi_names.h"

enum {
	/* For the events of states, once those below the solo events are used up. */
	FURTHER_EVENTS = 1 << 30
};

struct entry {
	char name[WEFT_CLOG2_NAME_SIZE];
	bool named;
	/* The idle signs, as a solo event and as a state: without a payload, and by format. */
	struct weft_clog2_sign *bare[2];
	GHashTable *formats[2];
};

struct weft_clog2_legend {
	const struct weft_archive *archive;
	struct entry *entries; /* by region */
	GHashTable *names;     /* what each short name stands for */
	GArray *definitions;
	GPtrArray *signs;
	uint32_t counts[2];
	int64_t cut_names;
};

struct weft_clog2_legend *weft_clog2_legend_new(const struct weft_archive *archive)
{
	struct weft_clog2_legend *legend = g_new(struct weft_clog2_legend, 1);

	*legend = (struct weft_clog2_legend){
		.archive = archive,
		.entries = g_new0(struct entry, archive->counts[WEFT_REGIONS]),
		.names = g_hash_table_new(g_str_hash, g_str_equal),
		.signs = g_ptr_array_new_with_free_func(g_free),
		.definitions = g_array_new(FALSE, FALSE, sizeof(struct weft_clog2_record))};
	return legend;
}

void weft_clog2_legend_free(struct weft_clog2_legend *legend)
{
	for (uint32_t i = 0; i < legend->archive->counts[WEFT_REGIONS]; i++)
		for (int kind = 0; kind < 2; kind++)
			g_clear_pointer(&legend->entries[i].formats[kind], g_hash_table_unref);
	g_free(legend->entries);
	g_hash_table_unref(legend->names);
	g_array_unref(legend->definitions);
	g_ptr_array_unref(legend->signs);
	g_free(legend);
}

/* A name that is too long ends in "~" and a number, so that no two become one. */
static void give_name(struct weft_clog2_legend *legend, struct entry *entry, const char *name)
{
	const char *known = g_hash_table_lookup(legend->names, name);

	entry->named = true;
	if (g_strlcpy(entry->name, known ? known : name, sizeof entry->name) < sizeof entry->name)
		return;

	g_autofree char *mark = g_strdup_printf("~%" G_GINT64_FORMAT, ++legend->cut_names);
	char *cut =
		g_utf8_find_prev_char(entry->name, entry->name + sizeof entry->name - strlen(mark));

	strncpy(cut, mark, entry->name + sizeof entry->name - 1 - cut);
	g_hash_table_insert(legend->names, (char *)name, entry->name);
}

static int32_t define(struct weft_clog2_legend *legend, bool is_state, uint32_t region,
		      const char *format)
{
	const struct weft_region *row = &legend->archive->regions[region];
	struct entry *entry = &legend->entries[region];
	struct weft_clog2_record record = {.state = {0}};
	struct weft_clog2_description *description =
		is_state ? &record.state.description : &record.solo.description;
	int32_t number = (int32_t)legend->counts[is_state]++;
	int32_t event = is_state ? WEFT_CLOG2_USER_EVENTS + 2 * number
				 : WEFT_CLOG2_USER_SOLO_EVENTS + number;

	if (!entry->named)
		give_name(legend, entry, weft_archive_text(legend->archive, row->name));
	memcpy(description->name, entry->name, sizeof entry->name);
	g_strlcpy(description->format, format, sizeof description->format);
	weft_clog2_name_colour(row->colour, region, description->colour);
	if (is_state) {
		event += event >= WEFT_CLOG2_USER_SOLO_EVENTS ? FURTHER_EVENTS : 0;
		record.state.id = WEFT_CLOG2_USER_STATES + number;
		record.state.start = event;
		record.state.final = event + 1;
	} else {
		record.solo.id = event;
	}
	record.header.type = is_state ? WEFT_CLOG2_STATE_DEFINITION : WEFT_CLOG2_EVENT_DEFINITION;
	g_array_append_val(legend->definitions, record);
	return event;
}

static struct weft_clog2_sign **idle_signs(struct entry *entry, bool is_state, const char *format)
{
	GHashTable **formats = &entry->formats[is_state];

	if (!*format)
		return &entry->bare[is_state];
	if (!*formats)
		*formats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	struct weft_clog2_sign **idle = g_hash_table_lookup(*formats, format);

	if (!idle) {
		idle = g_new0(struct weft_clog2_sign *, 1);
		g_hash_table_insert(*formats, g_strdup(format), idle);
	}
	return idle;
}

struct weft_clog2_sign *weft_clog2_sign_take(struct weft_clog2_legend *legend, bool is_state,
					     uint32_t region, const char *format)
{
	struct weft_clog2_sign **idle = idle_signs(&legend->entries[region], is_state, format);
	struct weft_clog2_sign *sign = *idle;

	if (G_UNLIKELY(!sign)) {
		sign = g_new(struct weft_clog2_sign, 1);
		*sign = (struct weft_clog2_sign){define(legend, is_state, region, format), idle,
						 NULL};
		g_ptr_array_add(legend->signs, sign);
	}
	*idle = sign->next;
	return sign;
}

/* A reader has only the name and the colour to go by. */
static void report_regions(const struct weft_clog2_legend *legend, struct weft_export *export)
{
	int64_t types = 0, paradigms = 0;

	for (uint32_t i = 0; i < legend->archive->counts[WEFT_REGIONS]; i++) {
		const struct weft_region *row = &legend->archive->regions[i];
		const struct entry *entry = &legend->entries[i];

		if (!entry->named)
			continue;
		types += row->type != 0;
		paradigms += (row->paradigm == WEFT_PARADIGM_MPI) != weft_mpi_is_call(entry->name);
	}
	weft_export_lose(export, "ends of names longer than 31 bytes", legend->cut_names);
	weft_export_lose(export, "types of regions", types);
	weft_export_lose(export, "paradigms of regions that their names do not tell", paradigms);
}

void weft_clog2_legend_write(const struct weft_clog2_legend *legend, struct weft_export *export,
			     struct weft_clog2_header header, struct weft_clog2_counts *counts)
{
	for (guint i = 0; i < legend->definitions->len; i++) {
		struct weft_clog2_record record =
			g_array_index(legend->definitions, struct weft_clog2_record, i);

		header.type = record.header.type;
		record.header = header;
		weft_clog2_put(export->sink, &record);
	}
	counts->solo_events = legend->counts[false];
	counts->states = legend->counts[true];
	report_regions(legend, export);
}
