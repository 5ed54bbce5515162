/* Messages and collectives, as MPI records. A moment's number serves as the id of its request. */
#include "formats/otf2/writer/writer.h"

#include "formats/kit/mpi_names.h"

#include "archive/end.h"

#include <string.h>

static bool takes_one_call(const struct weft_calls *calls)
{
	return calls->post_span == calls->done_span && calls->post_location == calls->done_location;
}

static bool is_on_main_thread(const struct weft_archive *archive, const struct weft_calls *calls)
{
	uint32_t location = calls->post_location;

	return calls->post_span != WEFT_NO_SPAN && location == calls->done_location &&
	       (archive->locations[location].thread == 0 ||
		archive->locations[location].thread == WEFT_NONE);
}

/* Whether the plain records lead a reader back to this very message. */
static bool is_plain(const struct weft_otf2_writer *writer, const struct weft_moment *moment,
		     const struct weft_otf2_route *route)
{
	const struct weft_message *message = moment->message;

	return writer->keeps_order && moment->matched && !route->is_link && message->tag >= 0 &&
	       message->region == WEFT_NONE && message->link == WEFT_NONE &&
	       message->receive.done_span != WEFT_NO_SPAN &&
	       is_on_main_thread(writer->archive, &message->send) &&
	       is_on_main_thread(writer->archive, &message->receive);
}

/* The first record of a message has all its fields. Returns whether this is that one. */
static bool describe(struct weft_otf2_writer *writer, const struct weft_moment *moment)
{
	const struct weft_message *message = moment->message;
	bool sends = moment->kind == WEFT_MOMENT_SEND;

	if (!sends && (moment->kind != WEFT_MOMENT_RECEIVE ||
		       (moment->matched && message->send.post_location != WEFT_NONE)))
		return false;
	weft_otf2_put_mark(writer, WEFT_OTF2_MESSAGE,
			   moment->matched ? WEFT_MESSAGES
			   : sends         ? WEFT_UNMATCHED_SENDS
					   : WEFT_UNMATCHED_RECEIVES);
	for (enum weft_otf2_mark mark = WEFT_OTF2_FIRST_FIELD; mark < WEFT_OTF2_MARKS; mark++)
		if (weft_otf2_field_get(message, mark) != -1)
			weft_otf2_put_mark(writer, mark, weft_otf2_field_get(message, mark));
	weft_otf2_put_attributes(writer, moment);
	return true;
}

static void put_end(struct weft_otf2_writer *writer, const struct weft_moment *moment,
		    const struct weft_otf2_route *route, OTF2_TimeStamp time)
{
	const struct weft_message *message = moment->message;
	OTF2_EvtWriter *events = writer->main.events;
	/* Links overtake each other, so each has its own tag. */
	uint32_t tag = route->is_link ? moment->number & INT32_MAX : message->tag;

	if (moment->kind == WEFT_MOMENT_SEND_DONE)
		OTF2_EvtWriter_MpiIsendComplete(events, writer->list, time, 2 * moment->number);
	else if (moment->kind == WEFT_MOMENT_RECEIVE_POSTED)
		OTF2_EvtWriter_MpiIrecvRequest(events, writer->list, time, 2 * moment->number + 1);
	else if (moment->kind == WEFT_MOMENT_SEND && takes_one_call(&message->send))
		OTF2_EvtWriter_MpiSend(events, writer->list, time, route->receiver,
				       route->communicator, tag, message->bytes);
	else if (moment->kind == WEFT_MOMENT_SEND)
		OTF2_EvtWriter_MpiIsend(events, writer->list, time, route->receiver,
					route->communicator, tag, message->bytes,
					2 * moment->number);
	else if (takes_one_call(&message->receive) || message->receive.post_span == WEFT_NO_SPAN)
		OTF2_EvtWriter_MpiRecv(events, writer->list, time, route->sender,
				       route->communicator, tag, message->bytes);
	else
		OTF2_EvtWriter_MpiIrecv(events, writer->list, time, route->sender,
					route->communicator, tag, message->bytes,
					2 * moment->number + 1);
}

void weft_otf2_put_message(struct weft_otf2_writer *writer, const struct weft_moment *moment,
			   OTF2_TimeStamp time)
{
	struct weft_otf2_route route;

	if (weft_otf2_route_of(writer, moment->message, moment->matched, &route)) {
		if (!is_plain(writer, moment, &route) && !describe(writer, moment))
			weft_otf2_put_mark(writer, WEFT_OTF2_MESSAGE, 0);
		put_end(writer, moment, &route, time);
	} else if (describe(writer, moment)) {
		OTF2_EvtWriter_ParameterString(
			writer->main.events, writer->list, time, 0,
			weft_otf2_put_string(writer, "message with an unknown peer"));
	}
}

/* The longest whose name the call's contains, as MPI_Ineighbor_alltoallv does; else the first of
 * the same pattern. */
static OTF2_CollectiveOp find_operation(const char *call, enum weft_pattern pattern)
{
	g_autofree char *lower = g_ascii_strdown(call, -1);
	OTF2_CollectiveOp best = OTF2_COLLECTIVE_OP_ALLTOALLV;
	size_t longest = 0;

	for (int op = WEFT_OTF2_OPERATIONS - 1; op >= 0; op--) {
		g_autofree char *word =
			g_ascii_strdown(weft_otf2_operations[op] + strlen("MPI_"), -1);
		size_t length = strstr(lower, word) ? strlen(word) : 0;

		if (length > longest ||
		    (!longest && weft_mpi_pattern(weft_otf2_operations[op]) == pattern)) {
			best = op;
			longest = length;
		}
	}
	return best;
}

static OTF2_CollectiveOp operation_of(struct weft_otf2_writer *writer,
				      const struct weft_collective *collective)
{
	const struct weft_archive *archive = writer->archive;
	uint8_t *known = &writer->operations[collective->region];

	if (!*known)
		*known = 1 +
			 find_operation(weft_archive_text(
						archive, archive->regions[collective->region].name),
					collective->pattern);
	return *known - 1;
}

static uint32_t root_of(const struct weft_otf2_writer *writer,
			const struct weft_collective *collective)
{
	uint32_t communicator = collective->communicator;

	if (communicator == WEFT_NONE || !writer->archive->communicators[communicator].sizes[1])
		return collective->root;

	uint32_t own = weft_otf2_address_of(writer, communicator, collective->calls.done_location);

	if (collective->root == WEFT_NONE)
		return collective->pattern == WEFT_PATTERN_ONE_TO_ALL ||
				       collective->pattern == WEFT_PATTERN_ALL_TO_ONE
			       ? OTF2_COLLECTIVE_ROOT_THIS_GROUP
			       : OTF2_COLLECTIVE_ROOT_NONE;
	if (WEFT_ADDRESS_SIDE(own) != collective->root_side)
		return collective->root;
	return WEFT_ADDRESS_RANK(own) == collective->root ? OTF2_COLLECTIVE_ROOT_SELF
							  : OTF2_COLLECTIVE_ROOT_THIS_GROUP;
}

static void end_collective(struct weft_otf2_writer *writer, const struct weft_moment *moment,
			   OTF2_TimeStamp time)
{
	const struct weft_collective *row = moment->collective;
	OTF2_CollectiveOp operation = operation_of(writer, row);
	int flags = (row->calls.post_span == WEFT_NO_SPAN ? WEFT_OTF2_NO_POST_SPAN : 0) |
		    (row->calls.done_span == WEFT_NO_SPAN ? WEFT_OTF2_NO_DONE_SPAN : 0);

	weft_otf2_put_mark(writer, WEFT_OTF2_INSTANCE, row->instance);
	weft_otf2_put_mark(writer, WEFT_OTF2_OPERATION, row->region);
	if (row->pattern != weft_mpi_pattern(weft_otf2_operations[operation]))
		weft_otf2_put_mark(writer, WEFT_OTF2_PATTERN, row->pattern);
	if (flags)
		weft_otf2_put_mark(writer, WEFT_OTF2_FLAGS, flags);
	if (writer->open_collective == moment->number) {
		OTF2_EvtWriter_MpiCollectiveEnd(writer->main.events, writer->list, time, operation,
						row->communicator, root_of(writer, row),
						row->bytes_sent, row->bytes_received);
		writer->open_collective = -1;
	} else {
		OTF2_EvtWriter_NonBlockingCollectiveComplete(
			writer->main.events, writer->list, time, operation, row->communicator,
			root_of(writer, row), row->bytes_sent, row->bytes_received,
			2 * moment->number);
	}
}

void weft_otf2_put_collective(struct weft_otf2_writer *writer, const struct weft_moment *moment,
			      OTF2_TimeStamp time)
{
	if (moment->kind == WEFT_MOMENT_COLLECTIVE_END) {
		end_collective(writer, moment, time);
	} else if (writer->open_collective < 0 && takes_one_call(&moment->collective->calls)) {
		OTF2_EvtWriter_MpiCollectiveBegin(writer->main.events, NULL, time);
		writer->open_collective = moment->number;
	} else {
		OTF2_EvtWriter_NonBlockingCollectiveRequest(writer->main.events, NULL, time,
							    2 * moment->number);
	}
}
