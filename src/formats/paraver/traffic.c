#include "formats/paraver/traffic.h"

#include "archive/heap.h"
#include "archive/message_writer.h"
#include "formats/paraver/calls.h"

enum question {
	WHO_SENT,
	WHO_ASKED,
	WHO_RECEIVED,
	QUESTIONS,
};

enum {
	/* Instances wait for ever for a member that is not in the trace. */
	MOST_WAITING = 1 << 16
};

struct in_flight {
	struct weft_message row;
	struct weft_prv_thread *sender, *receiver;
	int unanswered;
};

struct weft_prv_instance {
	int64_t key;
	uint32_t size, root, open;
	GArray *members;
};

struct weft_prv_traffic {
	struct weft_message_writer messages;
	struct weft_stream collectives;
	GArray *questions; /* a heap by time: which call was open then is known only afterwards */
	GHashTable *instances;
};

static void free_instance(void *instance)
{
	g_array_unref(((struct weft_prv_instance *)instance)->members);
	g_free(instance);
}

struct weft_prv_traffic *weft_prv_traffic_new(struct weft_builder *builder)
{
	struct weft_output *output = weft_builder_output(builder);
	struct weft_prv_traffic *traffic = g_new(struct weft_prv_traffic, 1);

	*traffic = (struct weft_prv_traffic){
		weft_message_writer_open(output, 0), weft_stream_open(output, WEFT_COLLECTIVES, 0),
		weft_heap_new(),
		g_hash_table_new_full(g_int64_hash, g_int64_equal, free_instance, NULL)};
	return traffic;
}

void weft_prv_message_add(struct weft_prv_traffic *traffic, const struct weft_prv_message *message)
{
	uint32_t from = message->sender->location, to = message->receiver->location;
	int64_t times[QUESTIONS] = {message->sent, message->asked, message->received};
	struct in_flight *flight = g_new(struct in_flight, 1);

	*flight = (struct in_flight){{message->sent,
				      message->received,
				      message->bytes,
				      {WEFT_NO_SPAN, WEFT_NO_SPAN, from, from},
				      {WEFT_NO_SPAN, WEFT_NO_SPAN, to, to},
				      WEFT_NONE,
				      message->tag,
				      WEFT_NONE,
				      WEFT_NONE},
				     message->sender,
				     message->receiver,
				     QUESTIONS};
	for (int question = 0; question < QUESTIONS; question++)
		weft_heap_push(traffic->questions,
			       (struct weft_heap_entry){times[question], question, flight});
}

static void answer(struct weft_prv_traffic *traffic, struct weft_heap_entry question)
{
	struct in_flight *flight = question.item;
	const struct weft_prv_recent_call *call =
		weft_prv_call_at(question.tie == WHO_SENT ? flight->sender : flight->receiver,
				 question.key, question.tie == WHO_RECEIVED);

	if (call && question.tie == WHO_SENT) {
		flight->row.send.post_span = call->number;
		flight->row.send.done_span = call->returns_early ? WEFT_NO_SPAN : call->number;
	} else if (call) {
		*(question.tie == WHO_ASKED ? &flight->row.receive.post_span
					    : &flight->row.receive.done_span) = call->number;
	}
	if (--flight->unanswered == 0) {
		weft_message_write(&traffic->messages, &flight->row);
		g_free(flight);
	}
}

void weft_prv_traffic_advance(struct weft_prv_traffic *traffic, int64_t time)
{
	for (const struct weft_heap_entry *top;
	     (top = weft_heap_top(traffic->questions)) && top->key < time;
	     weft_heap_pop(traffic->questions))
		answer(traffic, *top);
}

struct weft_prv_instance *weft_prv_collective_begin(struct weft_prv_traffic *traffic,
						    const struct weft_collective *member,
						    uint32_t size, uint32_t *index)
{
	int64_t key = (int64_t)((uint64_t)member->communicator << 32 ^ (uint64_t)member->instance);
	struct weft_prv_instance *instance = g_hash_table_lookup(traffic->instances, &key);

	if (!instance) {
		instance = g_new(struct weft_prv_instance, 1);
		*instance = (struct weft_prv_instance){key, size, WEFT_NONE, 0,
						       g_array_new(FALSE, FALSE, sizeof *member)};
		g_hash_table_add(traffic->instances, instance);
	}
	if (member->pattern == WEFT_PATTERN_ONE_TO_ALL ||
	    member->pattern == WEFT_PATTERN_ALL_TO_ONE)
		instance->root = MIN(instance->root, member->root);
	instance->open++;
	*index = g_array_append_vals(instance->members, member, 1)->len - 1;
	return instance;
}

static gboolean write_if_ended(void *key, G_GNUC_UNUSED void *value, void *context)
{
	struct weft_prv_traffic *traffic = context;
	const struct weft_prv_instance *instance = key;

	for (guint i = 0; instance->open == 0 && i < instance->members->len; i++) {
		struct weft_collective *row =
			weft_stream_add(&traffic->collectives, struct weft_collective);

		*row = g_array_index(instance->members, struct weft_collective, i);
		row->root = instance->root;
	}
	return instance->open == 0;
}

void weft_prv_collective_end(struct weft_prv_traffic *traffic, struct weft_prv_instance *instance,
			     uint32_t index, int64_t time)
{
	g_array_index(instance->members, struct weft_collective, index).end = time;
	instance->open--;
	if (instance->members->len >= instance->size && write_if_ended(instance, NULL, traffic))
		g_hash_table_remove(traffic->instances, instance);
	else if (g_hash_table_size(traffic->instances) % MOST_WAITING == 0)
		g_hash_table_foreach_remove(traffic->instances, write_if_ended, traffic);
}

void weft_prv_traffic_free(struct weft_prv_traffic *traffic)
{
	weft_prv_traffic_advance(traffic, INT64_MAX);
	g_hash_table_foreach_remove(traffic->instances, write_if_ended, traffic);
	weft_message_writer_close(&traffic->messages);
	weft_stream_close(&traffic->collectives);
	g_hash_table_unref(traffic->instances);
	g_array_unref(traffic->questions);
	g_free(traffic);
}
