#include "table/table.h"

#include "analysis/units.h"
#include "table/align.h"
#include "table/value.h"

#include <errno.h>

enum {
	PAGE_BYTES = 128 * 1024,
	NAME_CACHE_BITS = 12,
	LONGEST_LEAD = 32,
};

struct field {
	bool shown;
	enum weft_style style;
	size_t lead_size;
	char lead[LONGEST_LEAD]; /* what comes before the value: a comma, and in JSON the key */
};

struct cached_name {
	const char *text;
	GString *encoded;
};

struct weft_table_writer {
	FILE *stream;
	enum weft_format format;
	int failure; /* an errno */
	bool has_rows;
	GString *page; /* as text: cells that have yet to be aligned */
	GString *aligned;
	struct weft_alignment *alignments;
	size_t shown_count;
	const struct field *next;
	struct cached_name names[1 << NAME_CACHE_BITS];
	struct field fields[];
};

static void add_field(struct weft_table_writer *table, struct field *field,
		      const struct weft_column *column)
{
	bool first = table->shown_count == 0;

	field->shown = (table->format == WEFT_FORMAT_TEXT ? column->heading : column->name) != NULL;
	field->style = table->format == WEFT_FORMAT_TEXT ? column->style : WEFT_STYLE_NUMBER;
	if (!field->shown)
		return;
	if (table->format == WEFT_FORMAT_JSON) {
		field->lead_size = g_snprintf(field->lead, sizeof field->lead,
					      "%s\"%s\":", first ? "\n{" : ",", column->name);
		g_assert(field->lead_size < sizeof field->lead);
	} else {
		field->lead[0] = table->format == WEFT_FORMAT_CSV ? ',' : '\0';
		field->lead_size = !first;
	}
	if (table->format == WEFT_FORMAT_CSV)
		g_string_append_printf(table->page, "%s%s", first ? "" : ",", column->name);
	table->alignments[table->shown_count++] = (struct weft_alignment){
		.heading = column->heading,
		.right = column->style != WEFT_STYLE_NAME,
	};
}

struct weft_table_writer *weft_table_open(FILE *stream, enum weft_format format,
					  const struct weft_column *columns, size_t count)
{
	struct weft_table_writer *table = g_malloc0(sizeof *table + count * sizeof(struct field));

	table->stream = stream;
	table->format = format;
	table->page = g_string_new(NULL);
	table->aligned = g_string_new(NULL);
	table->alignments = g_new(struct weft_alignment, count);
	table->next = table->fields;
	for (size_t i = 0; i < count; i++)
		add_field(table, &table->fields[i], &columns[i]);
	if (format != WEFT_FORMAT_TEXT)
		weft_encode_literal(table->page, format == WEFT_FORMAT_CSV ? "\n" : "[");
	return table;
}

static void write_page(struct weft_table_writer *table)
{
	const GString *out = table->page;

	if (table->format == WEFT_FORMAT_TEXT) {
		weft_align_page(table->aligned, table->page, table->alignments, table->shown_count);
		out = table->aligned;
	}
	if (!table->failure && (fwrite(out->str, 1, out->len, table->stream) != out->len ||
				fflush(table->stream) != 0))
		table->failure = errno;
	g_string_truncate(table->page, 0);
	g_string_truncate(table->aligned, 0);
}

bool weft_table_close(struct weft_table_writer *table, bool whole, GError **error)
{
	if (table->format == WEFT_FORMAT_JSON && whole) {
		table->page->len -= table->has_rows; /* the comma after the last one */
		weft_encode_literal(table->page, table->has_rows ? "\n]\n" : "]\n");
	}
	write_page(table);

	int failure = table->failure;

	for (size_t i = 0; i < G_N_ELEMENTS(table->names); i++)
		if (table->names[i].encoded)
			g_string_free(table->names[i].encoded, TRUE);
	g_string_free(table->page, TRUE);
	g_string_free(table->aligned, TRUE);
	g_free(table->alignments);
	g_free(table);
	errno = failure;
	return !failure || weft_fail_errno(error, "cannot write the output");
}

bool weft_table_end_row(struct weft_table_writer *table)
{
	static const char ends[] = {
		[WEFT_FORMAT_TEXT] = '\0', [WEFT_FORMAT_CSV] = '\n', [WEFT_FORMAT_JSON] = '}'};

	weft_encode_bytes(table->page, &ends[table->format], 1);
	table->has_rows = true;
	table->next = table->fields;
	if (table->page->len >= PAGE_BYTES)
		write_page(table);
	if (table->format == WEFT_FORMAT_JSON)
		weft_encode_literal(table->page, ",");
	return !table->failure;
}

/* NULL where the column is left out. */
static inline const struct field *begin_cell(struct weft_table_writer *table)
{
	const struct field *field = table->next++;

	if (!field->shown)
		return NULL;
	/* A copy of constant size needs no call. */
	weft_encode_bytes(table->page, field->lead, sizeof field->lead);
	table->page->len -= sizeof field->lead - field->lead_size;
	return field;
}

void weft_table_blank(struct weft_table_writer *table)
{
	if (begin_cell(table) && table->format == WEFT_FORMAT_JSON)
		weft_encode_literal(table->page, "null");
}

static void put_styled(GString *out, enum weft_style style, int64_t value)
{
	if (style == WEFT_STYLE_COUNT)
		weft_encode_literal(out, weft_count_label(value).text);
	else if (style == WEFT_STYLE_DURATION)
		weft_encode_literal(out, weft_duration_label(value).text);
	else
		weft_encode_fixed(out, value, style == WEFT_STYLE_SECONDS ? 9 : 3);
}

void weft_table_integer(struct weft_table_writer *table, int64_t value)
{
	const struct field *field = begin_cell(table);

	if (field && field->style <= WEFT_STYLE_NUMBER)
		weft_encode_integer(table->page, value);
	else if (field)
		put_styled(table->page, field->style, value);
}

void weft_table_index(struct weft_table_writer *table, uint32_t value)
{
	if (value == WEFT_NONE)
		weft_table_blank(table);
	else
		weft_table_integer(table, value);
}

void weft_table_flag(struct weft_table_writer *table, bool value)
{
	static const char *const words[][2] = {
		[WEFT_FORMAT_TEXT] = {"", "yes"},
		[WEFT_FORMAT_CSV] = {"0", "1"},
		[WEFT_FORMAT_JSON] = {"false", "true"},
	};

	if (begin_cell(table))
		weft_encode_literal(table->page, words[table->format][value]);
}

void weft_table_text(struct weft_table_writer *table, const char *text)
{
	if (!text)
		weft_table_blank(table);
	else if (begin_cell(table))
		weft_encode_text(table->page, table->format, text);
}

static void put_name(struct weft_table_writer *table, const char *text)
{
	uint64_t hash = (uintptr_t)text * UINT64_C(0x9e3779b97f4a7c15);
	struct cached_name *name = &table->names[hash >> (64 - NAME_CACHE_BITS)];

	if (name->text != text) {
		name->text = text;
		name->encoded =
			name->encoded ? g_string_truncate(name->encoded, 0) : g_string_new(NULL);
		weft_encode_text(name->encoded, table->format, text);
	}
	weft_encode_bytes(table->page, name->encoded->str, name->encoded->len);
}

void weft_table_name(struct weft_table_writer *table, const char *text)
{
	if (!text)
		weft_table_blank(table);
	else if (begin_cell(table))
		put_name(table, text);
}

static void put_value(struct weft_table_writer *table, const struct weft_archive *archive,
		      uint32_t key, union weft_value value)
{
	if (archive->keys[key].value_type == WEFT_VALUE_TEXT)
		put_name(table, weft_archive_text(archive, (weft_text)value.integer));
	else
		weft_value_encode(table->page, table->format, archive, key, value);
}

void weft_table_value(struct weft_table_writer *table, const struct weft_archive *archive,
		      uint32_t key, union weft_value value)
{
	if (begin_cell(table))
		put_value(table, archive, key, value);
}

static void put_pairs(struct weft_table_writer *table, const struct weft_archive *archive,
		      const struct weft_attribute *attributes, size_t count)
{
	g_autoptr(GString) pairs = g_string_new(NULL);

	for (size_t i = 0; i < count; i++) {
		const struct weft_key *key = &archive->keys[attributes[i].key];
		union weft_value value = attributes[i].value;
		uint32_t job = weft_attribute_job(archive, &attributes[i]);

		weft_encode_literal(pairs, i > 0 ? ", " : "");
		weft_encode_literal(pairs, weft_archive_text(archive, key->name));
		weft_encode_literal(pairs, "=");
		if (key->value_type == WEFT_VALUE_TEXT)
			weft_encode_literal(pairs,
					    weft_archive_text(archive, (weft_text)value.integer));
		else
			weft_value_encode(pairs, table->format, archive, attributes[i].key, value);
		if (job > 0)
			g_string_append_printf(pairs, ", %s_job=%u",
					       weft_archive_text(archive, key->name), job);
	}
	weft_encode_bytes(pairs, "", 1);
	weft_encode_text(table->page, table->format, pairs->str);
}

void weft_table_attributes(struct weft_table_writer *table, const struct weft_archive *archive,
			   const struct weft_attribute *attributes, size_t count)
{
	if (!begin_cell(table))
		return;
	if (table->format != WEFT_FORMAT_JSON) {
		if (count > 0)
			put_pairs(table, archive, attributes, count);
		return;
	}
	weft_encode_literal(table->page, "{");
	for (size_t i = 0; i < count; i++) {
		const char *name =
			weft_archive_text(archive, archive->keys[attributes[i].key].name);
		uint32_t job = weft_attribute_job(archive, &attributes[i]);

		weft_encode_literal(table->page, i > 0 ? "," : "");
		put_name(table, name);
		weft_encode_literal(table->page, ":");
		put_value(table, archive, attributes[i].key, attributes[i].value);
		if (job > 0) {
			g_autofree char *job_name = g_strconcat(name, "_job", NULL);

			weft_encode_literal(table->page, ",");
			weft_encode_text(table->page, table->format, job_name);
			g_string_append_printf(table->page, ":%u", job);
		}
	}
	weft_encode_literal(table->page, "}");
}
