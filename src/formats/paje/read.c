/* Takes the lines of a file: once, or again where the first pass proves to have assumed too much.
 */
#include "formats/paje/paje.h"

#include "formats/kit/progress.h"
#include "formats/kit/sorter.h"
#include "formats/paje/reader.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	PROGRESS_RECORDS = 65536
};

struct assumptions {
	enum paje_producer producer;
	bool is_disordered;
};

static bool recognise(const struct weft_input *input)
{
	const char *text = input->head + weft_mark_size(input->head);

	while (*(text += strspn(text, PAJE_BLANKS)) == '#') {
		size_t length = strcspn(text, "\n");

		if (g_strstr_len(text, (gssize)length, "%EventDef"))
			return true;
		text += length;
	}
	/* SimGrid can copy whole files into the comments at the top. */
	if (text == input->head + WEFT_HEAD_SIZE)
		return true;
	return *text == '%' &&
	       g_str_has_prefix(text + 1 + strspn(text + 1, PAJE_BLANKS), "EventDef");
}

static bool is_half(enum paje_kind kind)
{
	return kind == PAJE_START_LINK || kind == PAJE_END_LINK;
}

static size_t size_of(enum paje_kind kind)
{
	return is_half(kind) || kind >= PAJE_KINDS
		       ? sizeof(struct paje_record)
		       : offsetof(struct paje_record, pop) + sizeof(struct paje_pop);
}

static void put_aside(const struct paje_reader *reader, const struct paje_record *record,
		      struct weft_sorter *sorter)
{
	size_t size = size_of(record->kind);
	size_t attributes = record->attribute_count * sizeof *reader->attributes;
	const char *key = is_half(record->kind) ? reader->key : "";
	char *room = weft_sorter_add(sorter, (struct weft_sort_key){.first = record->time},
				     size + attributes + strlen(key) + 1);

	room = mempcpy(mempcpy(room, record, size), reader->attributes, attributes);
	memcpy(room, key, strlen(key) + 1);
}

static void replay_sorted(struct paje_reader *reader, struct weft_sorter *sorter)
{
	const struct weft_sorted *sorted;

	for (uint64_t i = 0; !reader->error && (sorted = weft_sorter_next(sorter)); i++) {
		const struct paje_record *record = (const void *)sorted->bytes;
		const char *rest = sorted->bytes + size_of(record->kind);
		size_t attributes = record->attribute_count * sizeof *reader->attributes;

		if (i % PROGRESS_RECORDS == 0)
			weft_progress("sorting", weft_sorter_share(sorter));
		memcpy(reader->attributes, rest, attributes);
		reader->key = rest + attributes;
		weft_paje_replay(reader, record);
	}
}

static bool find_shape(struct paje_reader *reader)
{
	const struct paje_shape *shape = reader->shape =
		paje_find(reader, reader->shapes, &reader->words[0]);
	uint32_t values = reader->word_count - 1;

	if (G_LIKELY(shape && values == shape->fields && !reader->draft))
		return true;
	if (reader->draft)
		weft_paje_fail(reader, "the %%EventDef above has no %%EndEventDef");
	else if (!shape)
		weft_paje_fail(reader, "no %%EventDef has the id '%.80s'", reader->words[0].text);
	else if (values < shape->fields)
		weft_paje_fail(reader, "too few values: records with the id %.80s have %u, not %u",
			       reader->words[0].text, shape->fields, values);
	else
		reader->oddities[PAJE_SURPLUS_VALUES]++;
	return shape && !reader->error;
}

/* SimGrid ends no line of a comment file, so its first definition is the end of that comment. */
static size_t comment_before_header(const char *line, size_t length)
{
	static const char first[] = "%EventDef PajeDefineContainerType 0";
	size_t comment = length - strlen(first);

	return g_str_has_suffix(line, first) && strspn(line, "# ") < comment ? comment : 0;
}

static void take_line(struct paje_reader *reader, char *line, size_t length,
		      struct weft_sorter *sorter)
{
	size_t indent = G_LIKELY(*line > ' ') ? 0 : strspn(line, PAJE_BLANKS);
	struct paje_record record;

	if (G_UNLIKELY(*line == '#') && g_hash_table_size(reader->shapes) == 0)
		indent = comment_before_header(line, length);
	if (G_UNLIKELY(line[indent] == '%')) {
		weft_paje_declare(reader, line + indent + 1, length - indent - 1);
		return;
	}

	const char *fault = weft_paje_split(line, length, reader->words, &reader->word_count);

	if (G_UNLIKELY(fault))
		weft_paje_fail(reader, "%s", fault);
	if (fault || reader->word_count == 0 || !find_shape(reader))
		return;
	if (reader->shape->kind < PAJE_DESTROY) {
		weft_paje_define(reader);
		return;
	}
	if (sorter)
		record = (struct paje_record){.collective = {0}};
	weft_paje_decode(reader, &record);
	if (G_UNLIKELY(reader->error))
		return;
	if (sorter)
		put_aside(reader, &record, sorter);
	else
		weft_paje_replay(reader, &record);
}

static bool hold(const struct paje_reader *reader, struct assumptions assumed)
{
	return reader->producer == assumed.producer && !reader->is_disordered;
}

static void take_lines(struct paje_reader *reader, struct assumptions assumed,
		       struct weft_sorter *sorter)
{
	struct weft_input *input = reader->import->input;
	size_t length;

	for (char *line; !reader->error && hold(reader, assumed) &&
			 (line = weft_input_line(input, &length, &reader->error));) {
		if (G_UNLIKELY(!input->line_ended && input->cut_short))
			return;
		if (G_UNLIKELY(input->line == 1) && strstr(line, "\r%")) {
			weft_paje_fail(reader,
				       "lines end in CR alone; save the file with LF or CRLF");
			return;
		}
		take_line(reader, line, length, sorter);
		if (G_UNLIKELY(reader->error && !input->line_ended)) {
			g_clear_error(&reader->error);
			weft_import_lacks(reader->import, "the file is cut short in line %" PRIu64,
					  input->line);
			return;
		}
	}
	if (reader->draft)
		weft_import_lacks(reader->import, "the file is cut short in an %%EventDef");
}

/* GTG can leave the records of each process in a file of its own, which the first file names. */
static void take_further_files(struct paje_reader *reader, struct assumptions assumed,
			       struct weft_sorter *sorter)
{
	struct weft_import *import = reader->import;
	struct weft_input *first = import->input;
	g_autofree char *real = realpath(first->path, NULL); /* NULL for a pipe */
	g_autofree char *folder = g_path_get_dirname(real ? real : "");
	g_autofree char *own = g_path_get_basename(real ? real : "");
	g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);

	g_hash_table_add(taken, own);
	for (guint i = 0; i < reader->further_files->len && !reader->error && hold(reader, assumed);
	     i++) {
		char *name = g_ptr_array_index(reader->further_files, i);
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (!g_hash_table_add(taken, name))
			continue;
		if (!real || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
			reader->oddities[PAJE_FURTHER_FILES]++;
		} else if ((import->input = weft_input_open(path, &reader->error))) {
			take_lines(reader, assumed, sorter);
			reader->oddities[PAJE_FURTHER_FILES] += import->input->cut_short;
			weft_input_close(import->input);
		}
	}
	import->input = first;
}

static void report(struct paje_reader *reader)
{
	static const char *const texts[PAJE_ODDITIES] = {
		[PAJE_UNKNOWN_RECORDS] = "records of unknown kinds, skipped",
		[PAJE_SURPLUS_VALUES] = "lines whose values beyond the declared ones were skipped",
		[PAJE_HOMELESS_VALUES] = "extra values of types, containers and variables, skipped",
		[PAJE_BAD_COLOURS] = "colours that could not be read",
		[PAJE_DECIMAL_COMMAS] = "numbers whose comma was taken for a decimal point",
		[PAJE_EMPTY_POPS] = "pops with no state to end, skipped",
		[PAJE_TWIN_CONTAINERS] = "containers that took over the alias of a living one",
		[PAJE_BACKWARD_LINKS] = "links that end before they start",
		[PAJE_HALF_LINKS] = "links with one half only",
		[PAJE_FURTHER_FILES] =
			"files that the trace names, missing from its folder or cut short",
		[PAJE_OPEN_STATES] = "states that the file ends before popping",
		[PAJE_OPEN_LINKS] = "links that have one half only when the file ends",
		[PAJE_OPEN_CONTAINERS] = "containers that the file ends before destroying",
	};

	for (enum paje_oddity oddity = 0; oddity < PAJE_ODDITIES; oddity++) {
		if (reader->oddities[oddity] == 0)
			continue;
		weft_warn_of(reader->builder, texts[oddity], reader->oddities[oddity]);
		if (oddity >= PAJE_LACKS)
			reader->import->facts.complete = false;
	}
}

static struct paje_reader *reader_new(struct weft_import *import, enum paje_producer producer)
{
	struct paje_reader *reader = g_new0(struct paje_reader, 1);

	reader->import = import;
	reader->builder = import->builder;
	reader->producer = producer;
	reader->end = -WEFT_FURTHEST_TIME;
	reader->texts = g_string_chunk_new(4096);
	reader->further_files = g_ptr_array_new_with_free_func(g_free);
	reader->owned = g_ptr_array_new_with_free_func(g_free);
	reader->owned_tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
	reader->owned_extras = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	reader->shapes = weft_paje_table_new(reader);
	reader->containers = weft_paje_table_new(reader);
	reader->sites = weft_paje_table_new(reader);
	reader->stated_keys = weft_paje_table_new(reader);
	for (enum paje_kind kind = 0; kind < PAJE_TYPE_KINDS; kind++)
		reader->types[kind] = weft_paje_table_new(reader);
	reader->locations = g_ptr_array_new();
	reader->strands = weft_paje_strands_new();
	reader->halves_of_transfers = g_byte_array_new();
	weft_paje_choose_unit(reader);
	weft_paje_define_root(reader);
	weft_paje_open_links(reader);
	return reader;
}

static void reader_free(struct paje_reader *reader)
{
	g_byte_array_unref(reader->halves_of_transfers);
	g_hash_table_unref(reader->strands);
	g_ptr_array_unref(reader->locations);
	g_ptr_array_unref(reader->owned_extras);
	g_ptr_array_unref(reader->owned_tables);
	g_ptr_array_unref(reader->owned);
	g_ptr_array_unref(reader->further_files);
	g_string_chunk_free(reader->texts);
	g_clear_error(&reader->error);
	g_free(reader);
}

static void read_once(struct paje_reader *reader, struct assumptions assumed)
{
	struct weft_sorter *sorter = assumed.is_disordered ? weft_sorter_new() : NULL;

	take_lines(reader, assumed, sorter);
	take_further_files(reader, assumed, sorter);
	if (sorter) {
		if (hold(reader, assumed))
			replay_sorted(reader, sorter);
		weft_sorter_close(sorter, reader->error ? NULL : &reader->error);
	}
	weft_paje_close_containers(reader);
	weft_paje_close_links(reader);
	report(reader);
}

/* Each new pass knows more, and there is little to know. A producer shows in the first lines. */
static bool read_paje(struct weft_import *import, GError **error)
{
	for (struct assumptions assumed = {0};;) {
		struct paje_reader *reader = reader_new(import, assumed.producer);

		read_once(reader, assumed);

		bool held = hold(reader, assumed), failed = held && reader->error;

		if (failed)
			g_propagate_error(error, g_steal_pointer(&reader->error));
		assumed.producer = reader->producer;
		assumed.is_disordered |= reader->is_disordered;
		reader_free(reader);
		if (held)
			return !failed;
		if (!weft_import_restart(import, error))
			return false;
	}
}

const struct weft_file_format weft_paje_format = {.name = "paje",
						  .ending = ".paje",
						  .recognise = recognise,
						  .read = read_paje,
						  .write = weft_paje_write};
