#include "formats/otf2/dialect.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#define NOTE "weft "
#define FIELD(name)                                                                                \
	"weft::" #name, offsetof(struct weft_message, name), sizeof((struct weft_message){0}.name)

static const struct {
	const char *name;
	size_t offset, size;
} marks[] = {
	[WEFT_OTF2_FLAGS] = {.name = "weft::flags"},
	[WEFT_OTF2_CALLS] = {.name = "weft::calls"},
	[WEFT_OTF2_IDLE] = {.name = "weft::idle"},
	[WEFT_OTF2_EVENT] = {.name = "weft::event"},
	[WEFT_OTF2_CAUSE] = {.name = "weft::cause"},
	[WEFT_OTF2_INSTANCE] = {.name = "weft::instance"},
	[WEFT_OTF2_PATTERN] = {.name = "weft::pattern"},
	[WEFT_OTF2_OPERATION] = {.name = "weft::operation"},
	[WEFT_OTF2_MESSAGE] = {.name = "weft::message"},
	{FIELD(send_time)},
	{FIELD(receive_time)},
	{FIELD(bytes)},
	{FIELD(send.post_span)},
	{FIELD(send.done_span)},
	{FIELD(send.post_location)},
	{FIELD(send.done_location)},
	{FIELD(receive.post_span)},
	{FIELD(receive.done_span)},
	{FIELD(receive.post_location)},
	{FIELD(receive.done_location)},
	{FIELD(communicator)},
	{FIELD(tag)},
	{FIELD(region)},
};
G_STATIC_ASSERT(G_N_ELEMENTS(marks) == WEFT_OTF2_MARKS);

const char *weft_otf2_mark_name(enum weft_otf2_mark mark)
{
	return marks[mark].name;
}

int64_t weft_otf2_field_get(const struct weft_message *message, enum weft_otf2_mark mark)
{
	const void *field = (const char *)message + marks[mark].offset;

	return marks[mark].size == sizeof(int64_t) ? *(const int64_t *)field
						   : *(const int32_t *)field;
}

void weft_otf2_field_set(struct weft_message *message, enum weft_otf2_mark mark, int64_t value)
{
	void *field = (char *)message + marks[mark].offset;

	if (marks[mark].size == sizeof(int64_t))
		*(int64_t *)field = value;
	else
		*(int32_t *)field = (int32_t)value;
}

const char *weft_otf2_numbers_parse(const char *text, int64_t *numbers, int count)
{
	for (int i = 0; i < count; i++) {
		char *end;

		numbers[i] = g_ascii_strtoll(text, &end, 10);
		if (end == text || *end != ' ')
			return NULL;
		text = end + 1;
	}
	return text;
}

char *weft_otf2_note_print(struct weft_otf2_note note)
{
	return g_strdup_printf(NOTE "%u %d %s", note.kind, (int32_t)note.colour, note.text);
}

bool weft_otf2_note_parse(const char *text, struct weft_otf2_note *note)
{
	int64_t numbers[2];

	if (!g_str_has_prefix(text, NOTE) ||
	    !(text = weft_otf2_numbers_parse(text + strlen(NOTE), numbers, 2)))
		return false;
	*note = (struct weft_otf2_note){numbers[0],
					numbers[1] < 0 ? WEFT_NONE : numbers[1] & 0xffffff, text};
	return true;
}

char *weft_otf2_location_print(uint32_t index, const struct weft_location *location,
			       const char *type)
{
	return g_strdup_printf("%u %d %u %d %d %d %" PRId64 " %" PRId64 " %s", index,
			       (int32_t)location->parent, location->kind, (int32_t)location->job,
			       (int32_t)location->rank, (int32_t)location->thread, location->start,
			       location->end, type);
}

bool weft_otf2_location_parse(const char *text, uint32_t *index, struct weft_location *location,
			      const char **type)
{
	int64_t numbers[8];

	if (!(*type = weft_otf2_numbers_parse(text, numbers, 8)))
		return false;
	*index = numbers[0];
	*location = (struct weft_location){.parent = numbers[1],
					   .kind = numbers[2],
					   .job = numbers[3],
					   .rank = numbers[4],
					   .thread = numbers[5],
					   .start = numbers[6],
					   .end = numbers[7]};
	return location->kind < WEFT_LOCATION_KINDS && location->start <= location->end &&
	       (location->parent == WEFT_NONE || location->parent < *index);
}

const char *const weft_otf2_operations[WEFT_OTF2_OPERATIONS] = {"MPI_Barrier",
								"MPI_Bcast",
								"MPI_Gather",
								"MPI_Gatherv",
								"MPI_Scatter",
								"MPI_Scatterv",
								"MPI_Allgather",
								"MPI_Allgatherv",
								"MPI_Alltoall",
								"MPI_Alltoallv",
								"MPI_Alltoallw",
								"MPI_Allreduce",
								"MPI_Reduce",
								"MPI_Reduce_scatter",
								"MPI_Scan",
								"MPI_Exscan",
								"MPI_Reduce_scatter_block"};
