/* Notes: definitions that Pajé has no record for. They are values of a state type that is never
 * used, since ViTE warns of every comment. */
#include "formats/paje/writer.h"

static void note_trace(struct paje_writer *writer)
{
	const struct weft_archive *archive = writer->archive;
	const struct weft_overview *overview = archive->overview;

	weft_paje_begin_note(writer, PAJE_NOTE_TRACE, overview->command);
	weft_paje_add_text(writer, PAJE_TIME_UNIT, overview->time_unit);
	weft_paje_add_text(writer, PAJE_FILTERS, overview->filters);
	paje_add_integer(writer, PAJE_WALL_TIME, overview->wall_time_ns);
	paje_add_integer(writer, PAJE_CLOCK_ERROR, overview->clock_error_ns);
	paje_add_integer(writer, PAJE_DROPPED, overview->dropped);
	paje_add_integer(writer, PAJE_OPEN_RECEIVES, overview->open_receives);
	paje_add_integer(writer, PAJE_RACED, overview->raced_messages);
	paje_add_integer(writer, PAJE_LEFT_OUT, overview->messages_left_out);
	paje_add_integer(writer, PAJE_COMPLETE, overview->complete != 0);
	weft_paje_end_definition(writer);
	for (uint32_t i = 0; i < archive->counts[WEFT_WARNINGS]; i++) {
		weft_paje_begin_note(writer, PAJE_NOTE_WARNING, archive->warnings[i]);
		weft_paje_end_definition(writer);
	}
}

/* Takes the label, and adds the index to it for as long as it is not new. */
static const char *keep_unique(struct paje_writer *writer, char *label, uint32_t index,
			       bool reserved)
{
	for (; reserved || g_hash_table_contains(writer->labels, label); reserved = false) {
		g_autofree char *taken = label;

		label = g_strdup_printf("%s_%u", taken, index);
	}
	g_hash_table_add(writer->labels, label);
	return label;
}

static const char *label_key(struct paje_writer *writer, uint32_t index)
{
	const char *name = weft_archive_text(writer->archive, writer->archive->keys[index].name);
	char *label =
		g_strcanon(g_strdup_printf("%s%.50s", g_ascii_isalpha(*name) ? "" : "Key", name),
			   G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
	enum paje_field field = weft_paje_field_named(label);
	bool reserved = field == PAJE_SIZE || field == PAJE_TAG
				? writer->unwritten_link_attributes > 0
				: field != PAJE_FIELDS || g_str_has_suffix(label, "EventDef");

	return keep_unique(writer, label, index, reserved);
}

static void note_keys(struct paje_writer *writer)
{
	const struct weft_archive *archive = writer->archive;

	for (uint32_t i = 0; i < archive->counts[WEFT_KEYS]; i++) {
		const struct weft_key *key = &archive->keys[i];

		writer->key_labels[i] = label_key(writer, i);
		weft_paje_begin_note(writer, PAJE_NOTE_KEY, key->name);
		weft_paje_add_colour(writer, key->colour);
		weft_paje_add_string(writer, PAJE_LABEL, writer->key_labels[i]);
		weft_paje_add_text(writer, PAJE_UNIT, key->unit);
		paje_add_integer(writer, PAJE_VALUE_TYPE, key->value_type);
		weft_paje_end_definition(writer);
	}
}

static const char *label_site(struct paje_writer *writer, uint32_t index)
{
	const struct weft_site *site = &writer->archive->sites[index];
	g_autofree char *file = g_path_get_basename(weft_archive_text(writer->archive, site->file));
	char *label = site->file ? g_strdup_printf("%.50s:%u", file, site->line)
				 : g_strdup_printf("site:%u", index);

	return keep_unique(writer,
			   g_strcanon(label, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".:+-", '_'),
			   index, false);
}

static void note_sites(struct paje_writer *writer)
{
	const struct weft_archive *archive = writer->archive;

	for (uint32_t i = 0; i < archive->counts[WEFT_SITES]; i++) {
		const struct weft_site *site = &archive->sites[i];

		writer->site_labels[i] = label_site(writer, i);
		weft_paje_begin_note(writer, PAJE_NOTE_SITE, site->file);
		weft_paje_add_string(writer, PAJE_LABEL, writer->site_labels[i]);
		paje_add_integer(writer, PAJE_SOURCE_LINE, site->line);
		weft_paje_add_text(writer, PAJE_FUNCTION, site->function);
		paje_add_integer(writer, PAJE_ADDRESS, site->address);
		if (site->module != WEFT_NONE) {
			weft_paje_add_text(writer, PAJE_MODULE,
					   archive->modules[site->module].path);
			weft_paje_add_text(writer, PAJE_BUILD_ID,
					   archive->modules[site->module].build_id);
		}
		weft_paje_end_definition(writer);
	}
}

static void note_communicators(struct paje_writer *writer)
{
	const struct weft_archive *archive = writer->archive;

	for (uint32_t i = 0; i < archive->counts[WEFT_COMMUNICATORS]; i++) {
		const struct weft_communicator *row = &archive->communicators[i];

		weft_paje_begin_note(writer, PAJE_NOTE_COMMUNICATOR, row->name);
		paje_add_index(writer, PAJE_COMMUNICATOR,
			       row->parent < i ? row->parent : WEFT_NONE);
		paje_add_integer(writer, PAJE_MEMBERS, row->sizes[0]);
		paje_add_integer(writer, PAJE_REMOTE_MEMBERS, row->sizes[1]);
		weft_paje_end_definition(writer);
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_MEMBER_RANGES]; i++) {
		const struct weft_member_range *range = &archive->member_ranges[i];

		for (uint32_t member = 0; member < range->count; member++) {
			weft_paje_begin_note(writer, PAJE_NOTE_MEMBER, 0);
			paje_add_integer(writer, PAJE_COMMUNICATOR, range->communicator);
			paje_add_integer(writer, PAJE_SIDE, range->side);
			paje_add_integer(writer, PAJE_RANK, range->rank + member);
			paje_add_integer(writer, PAJE_LOCATION,
					 range->location + member * (uint32_t)range->stride);
			weft_paje_end_definition(writer);
		}
	}
}

void weft_paje_annotate(struct paje_writer *writer)
{
	note_trace(writer);
	note_keys(writer);
	note_sites(writer);
	note_communicators(writer);
}
