/* What the format leaves to custom: the unit of time, which containers are ranks, and where a
 * message's size and tag are written. */
#include "formats/paje/reader.h"

#include "formats/kit/mpi_names.h"

#define DIGITS "0123456789"

static const struct {
	const char *alias, *name;
	enum paje_kind kind;
	enum paje_producer producer;
} marks[] = {
	{"MPIP", "MPI Program", PAJE_CONTAINER_TYPE, PAJE_STARPU},
	{"Mn", "Memory Node", PAJE_CONTAINER_TYPE, PAJE_STARPU},
	{"ST_Thread", "Thread state", PAJE_STATE_TYPE, PAJE_EZTRACE},
	{"STV_FLUSH", "EZTrace Flush", PAJE_ENTITY_VALUE, PAJE_EZTRACE},
	{"STV_EZTRACE_SYNC", "EZTrace synchronization", PAJE_ENTITY_VALUE, PAJE_EZTRACE},
};

void weft_paje_detect_producer(struct paje_reader *reader)
{
	for (size_t i = 0; reader->producer == PAJE_ANY_PRODUCER && i < G_N_ELEMENTS(marks); i++)
		if (reader->shape->kind == marks[i].kind &&
		    strcmp(weft_paje_string(reader, PAJE_ALIAS), marks[i].alias) == 0 &&
		    strcmp(weft_paje_string(reader, PAJE_NAME), marks[i].name) == 0)
			reader->producer = marks[i].producer;
}

void weft_paje_choose_unit(struct paje_reader *reader)
{
	static const char *const units[] = {
		[0] = "nanoseconds", [3] = "microseconds", [6] = "milliseconds", [9] = "seconds"};
	static const struct {
		int exponent;
		const char *reason;
	} customs[] = {
		[PAJE_ANY_PRODUCER] = {9, "assumed, since the file names none; see --time-unit"},
		[PAJE_STARPU] = {6, "since the file comes from StarPU"},
		[PAJE_EZTRACE] = {6, "since the file comes from EZTrace"},
		[PAJE_WEFT] = {9, "since the file comes from Weft"},
	};
	const char *reason = customs[reader->producer].reason;
	int64_t unit = 1;

	reader->exponent = customs[reader->producer].exponent;
	for (int exponent = 0; exponent <= 9; exponent += 3, unit *= 1000) {
		if (reader->import->options.time_unit_ns == unit) {
			reader->exponent = exponent;
			reason = "as --time-unit says";
		}
	}

	g_autofree char *words = g_strdup_printf("%s, %s", units[reader->exponent], reason);

	reader->import->facts.time_unit = weft_builder_text(reader->builder, words);
}

/* The number in `text` if that is `before`, digits and `after`; else WEFT_NONE. */
static uint32_t rank_between(const char *text, const char *before, const char *after)
{
	if (g_ascii_strncasecmp(text, before, strlen(before)) != 0)
		return WEFT_NONE;

	const char *digits = text + strlen(before);
	size_t count = strspn(digits, DIGITS);
	uint64_t rank = strtoull(digits, NULL, 10);

	return count > 0 && strcmp(digits + count, after) == 0 && rank < WEFT_MOST_LOCATIONS
		       ? (uint32_t)rank
		       : WEFT_NONE;
}

static uint32_t rank_in(const char *text, enum paje_producer producer)
{
	static const struct {
		const char *before, *after;
		enum paje_producer producer;
	} forms[] = {
		{"rank-", "", PAJE_ANY_PRODUCER},
		{"rank", "", PAJE_ANY_PRODUCER},
		{"rank ", "", PAJE_ANY_PRODUCER},
		{"rank_", "", PAJE_ANY_PRODUCER},
		{"MPI rank ", "", PAJE_ANY_PRODUCER},
		{"P#", "", PAJE_ANY_PRODUCER},
		{"", "_p", PAJE_STARPU},
		{"mpi_", "_p", PAJE_STARPU},
	};
	uint32_t rank = WEFT_NONE;

	for (size_t i = 0; rank == WEFT_NONE && i < G_N_ELEMENTS(forms); i++)
		if (forms[i].producer == PAJE_ANY_PRODUCER || forms[i].producer == producer)
			rank = rank_between(text, forms[i].before, forms[i].after);
	return rank;
}

static bool is_called(const struct paje_type *type, const char *name)
{
	return g_ascii_strcasecmp(type->name, name) == 0;
}

void weft_paje_identify(struct paje_reader *reader, const struct paje_type *type,
			struct paje_container *container)
{
	struct paje_container *parent = container->parent;
	struct weft_location *row = &container->row;

	if (parent->row.kind == WEFT_LOCATION_PROCESS && is_called(type, "thread")) {
		row->kind = WEFT_LOCATION_THREAD;
		row->thread = parent->threads++;
	}
	if ((row->rank = parent->row.rank) != WEFT_NONE || row->kind == WEFT_LOCATION_THREAD)
		return;
	if ((row->rank = rank_in(weft_paje_string(reader, PAJE_NAME), reader->producer)) ==
	    WEFT_NONE)
		row->rank = rank_in(container->alias, reader->producer);
	if (row->rank != WEFT_NONE || is_called(type, "process") ||
	    (reader->producer == PAJE_STARPU && is_called(type, "program")))
		row->kind = WEFT_LOCATION_PROCESS;
	else if (is_called(type, "host") || is_called(type, "machine"))
		row->kind = WEFT_LOCATION_HOST;
}

static int64_t number_after(const char *text, const char *label, int base)
{
	const char *found = strstr(text, label);

	return found ? MAX(strtoll(found + strlen(label), NULL, base), 0) : 0;
}

void weft_paje_interpret(const struct paje_reader *reader, const char *alias, const char *name,
			 struct paje_value *value)
{
	/* EZTrace names its states "Sending" and the like. */
	const char *call = !weft_mpi_is_call(name) && g_str_has_prefix(alias, "STV_")
				   ? alias + strlen("STV_")
				   : name;

	if (weft_mpi_is_call(call)) {
		value->row.paradigm = WEFT_PARADIGM_MPI;
		value->is_half_a_transfer =
			weft_mpi_only_posts(call) || weft_mpi_only_completes(call);
	}
	if (reader->producer == PAJE_EZTRACE) {
		value->bytes = number_after(name, ", len=", 10);
		value->tag = (int32_t)number_after(name, ", tag=", 16);
	} else if (reader->producer == PAJE_STARPU && g_ascii_isdigit(*name)) {
		weft_paje_parse_integer(name, &value->bytes);
	}
}

/* SimGrid's keys are sender_receiver_tag_count. */
void weft_paje_tag_in_key(const char *key, int32_t *tag)
{
	int64_t parts[4];

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		char *end;

		parts[i] = strtoll(key, &end, 10);
		if (end == key || *end != (i + 1 < G_N_ELEMENTS(parts) ? '_' : '\0'))
			return;
		key = end + 1;
	}
	*tag = (int32_t)parts[2];
}
