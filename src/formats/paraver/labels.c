#include "formats/paraver/labels.h"

#include "formats/kit/input.h"
#include "formats/paraver/scan.h"

#include <string.h>

enum section {
	OTHER,
	STATES,
	COLOURS,
	TYPES,
	VALUES,
};

struct parse {
	struct weft_prv_labels *labels;
	enum section section;
	GHashTable *values; /* shared by the types of one block */
	GPtrArray *rows;
};

static GHashTable *new_texts(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static void take_colour(GHashTable *colours, int64_t state, const char *text)
{
	uint32_t colour = 0;

	for (const char *before = "{,,"; *before; before++) {
		int64_t part;

		if (!weft_prv_take(&text, *before) || !weft_prv_take_number(&text, &part))
			return;
		colour = colour << 8 | (uint32_t)CLAMP(part, 0, 255);
	}
	g_hash_table_insert(colours, WEFT_PRV_KEY(state), GUINT_TO_POINTER(colour));
}

static void begin_section(struct parse *parse, const char *heading)
{
	static const char *const headings[] = {[STATES] = "STATES",
					       [COLOURS] = "STATES_COLOR",
					       [TYPES] = "EVENT_TYPE",
					       [VALUES] = "VALUES"};

	parse->section = OTHER;
	for (enum section section = STATES; section <= VALUES; section++)
		if (strcmp(heading, headings[section]) == 0)
			parse->section = section;
	if (parse->section == TYPES) {
		g_hash_table_unref(parse->values);
		parse->values = new_texts();
	}
}

static void take_pcf_line(struct parse *parse, const char *line)
{
	struct weft_prv_labels *labels = parse->labels;
	const char *rest = line;
	int64_t number;

	if (!weft_prv_take_number(&rest, &number)) {
		if (*line && *line != '#' && !g_str_has_prefix(line, "PRECISION"))
			begin_section(parse, line);
		return;
	}
	/* A type's first number is the colour of its flag. */
	if (parse->section == TYPES && weft_prv_take_number(&rest, &number)) {
		g_hash_table_insert(labels->types, WEFT_PRV_KEY(number),
				    g_strdup(weft_prv_skip_blanks(rest)));
		g_hash_table_insert(labels->values, WEFT_PRV_KEY(number),
				    g_hash_table_ref(parse->values));
	} else if (parse->section == COLOURS) {
		take_colour(labels->colours, number, rest);
	} else if (parse->section == STATES || parse->section == VALUES) {
		g_hash_table_insert(parse->section == STATES ? labels->states : parse->values,
				    WEFT_PRV_KEY(number), g_strdup(weft_prv_skip_blanks(rest)));
	}
}

static void take_row_line(struct parse *parse, const char *line)
{
	if (g_str_has_prefix(line, "LEVEL") && strstr(line, "SIZE"))
		parse->rows = strstr(line, "NODE")     ? parse->labels->nodes
			      : strstr(line, "THREAD") ? parse->labels->threads
						       : NULL;
	else if (*line && parse->rows)
		g_ptr_array_add(parse->rows, g_strdup(line));
}

/* "run.prv.gz" has "run.pcf" beside it, which may be gzipped too. */
static char *find_beside(const char *prv_path, const char *ending)
{
	g_autoptr(GRegex) own_ending =
		g_regex_new("([.]prv)?([.]gz)?$", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	g_autofree char *stem = g_regex_replace_literal(own_ending, prv_path, -1, 0, "", 0, NULL);

	for (int gzipped = 0; gzipped < 2; gzipped++) {
		g_autofree char *path = g_strconcat(stem, ending, gzipped ? ".gz" : "", NULL);

		if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
			return g_steal_pointer(&path);
	}
	return NULL;
}

static bool read_file(struct parse *parse, const char *path,
		      void (*take)(struct parse *, const char *), GError **error)
{
	GError *failure = NULL;
	struct weft_input *input = path ? weft_input_open(path, &failure) : NULL;
	size_t length;

	for (char *line; input && (line = weft_input_line(input, &length, &failure));)
		take(parse, g_strstrip(line));
	weft_input_close(input);
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}

bool weft_prv_labels_read(struct weft_prv_labels *labels, const char *prv_path, GError **error)
{
	g_autofree char *pcf = find_beside(prv_path, ".pcf");
	g_autofree char *row = find_beside(prv_path, ".row");
	struct parse parse = {.labels = labels, .values = new_texts()};

	*labels = (struct weft_prv_labels){
		pcf != NULL,
		new_texts(),
		g_hash_table_new(NULL, NULL),
		new_texts(),
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
		g_ptr_array_new_with_free_func(g_free),
		g_ptr_array_new_with_free_func(g_free)};

	bool done = read_file(&parse, pcf, take_pcf_line, error) &&
		    read_file(&parse, row, take_row_line, error);

	g_hash_table_unref(parse.values);
	return done;
}

void weft_prv_labels_clear(struct weft_prv_labels *labels)
{
	g_hash_table_unref(labels->states);
	g_hash_table_unref(labels->colours);
	g_hash_table_unref(labels->types);
	g_hash_table_unref(labels->values);
	g_ptr_array_unref(labels->nodes);
	g_ptr_array_unref(labels->threads);
}

const char *weft_prv_value_label(const struct weft_prv_labels *labels, int64_t type, int64_t value)
{
	GHashTable *values = g_hash_table_lookup(labels->values, WEFT_PRV_KEY(type));

	return values ? g_hash_table_lookup(values, WEFT_PRV_KEY(value)) : NULL;
}
