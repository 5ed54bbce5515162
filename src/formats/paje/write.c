/* Writes a file: its header, its definitions, and its records in order of time. */
#include "formats/paje/paje.h"

#include "formats/kit/losses.h"
#include "formats/paje/writer.h"

/* pj_dump refuses a value whose name is the alias of another. */
static GString *choose_value_prefix(const struct weft_archive *archive)
{
	GString *prefix = g_string_new("v");
	const char *end = archive->strings + archive->counts[WEFT_STRINGS];

	for (const char *text = archive->strings; text < end; text += strlen(text) + 1) {
		if (g_str_has_prefix(text, prefix->str) && g_ascii_isdigit(text[prefix->len])) {
			g_string_append_c(prefix, 'v');
			text = archive->strings;
		}
	}
	return prefix;
}

static void report_losses(const struct paje_writer *writer, struct weft_export *export)
{
	const struct weft_overview *overview = writer->archive->overview;

	weft_export_lose(export, "texts that are too long or have quotes or control characters",
			 g_hash_table_size(writer->changed_texts));
	weft_export_lose(export, "attributes",
			 writer->lost_attributes + writer->unwritten_link_attributes);
	weft_export_lose(export, "counter samples that are text", writer->text_samples);
	weft_export_lose(export, "messages with an end at no location",
			 overview->messages + overview->unmatched_sends +
				 overview->unmatched_receives - writer->messages);
	weft_export_lose(export, "collectives that end at no location",
			 overview->collectives - writer->collectives);
	weft_export_lose_parts(export);
}

bool weft_paje_write(struct weft_export *export, GError **error)
{
	const uint32_t *counts = export->archive->counts;
	g_autoptr(GString) definitions = g_string_new(NULL), values = g_string_new(NULL);
	g_autoptr(GString) value_prefix = choose_value_prefix(export->archive);
	g_autoptr(GHashTable) shapes = weft_paje_shapes_new(), numbers = weft_paje_numbers_new();
	g_autoptr(GHashTable) changed_texts = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree uint32_t *location_types = g_new(uint32_t, counts[WEFT_LOCATIONS]);
	g_autofree uint32_t *track_types = g_new(uint32_t, counts[WEFT_TRACKS]);
	g_autofree const char **key_labels = g_new(const char *, counts[WEFT_KEYS]);
	g_autofree const char **site_labels = g_new(const char *, counts[WEFT_SITES]);
	struct paje_writer writer = {.archive = export->archive,
				     .header = export->sink->out,
				     .definitions = definitions,
				     .timed = weft_sorter_new(),
				     .values = values,
				     .shapes = shapes,
				     .numbers = numbers,
				     .changed_texts = changed_texts,
				     .value_prefix = value_prefix,
				     .location_types = location_types,
				     .track_types = track_types,
				     .labels = labels,
				     .key_labels = key_labels,
				     .site_labels = site_labels};

	writer.unwritten_link_attributes = weft_link_attribute_count(export->archive);
	weft_paje_declare_locations(&writer);
	weft_paje_annotate(&writer);

	bool done = weft_paje_write_records(&writer, error);

	if (done) {
		weft_encode_bytes(export->sink->out, definitions->str, definitions->len);
		weft_paje_write_timed(&writer, export->sink);
		report_losses(&writer, export);
	}
	return weft_sorter_close(writer.timed, done ? error : NULL) && done;
}
