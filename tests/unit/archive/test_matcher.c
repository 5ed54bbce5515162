#include "fixture.h"

#include "archive/post.h"

enum {
	RANKS = 20,
	MESSAGES = 150000
};

struct world {
	struct fixture fixture;
	struct weft_post posts[RANKS];
	int64_t now;
};

static void begin(struct world *world, uint32_t seed)
{
	*world = (struct world){.fixture = fixture_begin(1, seed)};

	struct weft_builder *builder = world->fixture.builder;
	uint32_t communicator = weft_builder_add(
		builder, WEFT_COMMUNICATORS,
		&(struct weft_communicator){.parent = WEFT_NONE, .sizes = {RANKS}});

	for (uint32_t rank = 0; rank < RANKS; rank++) {
		weft_builder_join(builder, communicator, 0, rank,
				  fixture_thread(&world->fixture, 1));
		world->posts[rank] = weft_post_open(weft_builder_spool(builder));
	}
}

static const struct weft_archive *finish(struct world *world)
{
	for (uint32_t rank = 0; rank < RANKS; rank++)
		weft_post_close(&world->posts[rank]);
	return fixture_finish(&world->fixture);
}

/* The end carries `id` as its posting span, so that a pair can be told right from wrong. */
static weft_ticket post(struct world *world, uint32_t sender, uint32_t receiver, int32_t tag,
			uint32_t flags, int64_t id)
{
	uint32_t own = flags & WEFT_END_RECEIVE ? receiver : sender;
	weft_ticket ticket;
	struct weft_end *end = weft_post_add(&world->posts[own], &ticket);

	*end = (struct weft_end){
		.time = ++world->now,
		.bytes = 8,
		.calls = {id, id, own, own},
		.channel = {.sender = sender == WEFT_ANY_SENDER ? sender : WEFT_ADDRESS(0, sender),
			    .receiver = WEFT_ADDRESS(0, receiver),
			    .tag = tag},
		.flags = end->flags | flags};
	return ticket;
}

static void transfer(struct world *world, uint32_t sender, uint32_t receiver, int32_t tag,
		     uint32_t flags, int64_t id)
{
	weft_post_settle(&world->posts[flags & WEFT_END_RECEIVE ? receiver : sender],
			 post(world, sender, receiver, tag, flags, id));
}

struct open_receive {
	uint32_t sender, receiver;
	int32_t tag;
	weft_ticket ticket;
};

static void complete(struct world *world, GArray *open, guint index)
{
	struct open_receive receive = g_array_index(open, struct open_receive, index);
	struct weft_end *end = weft_post_find(&world->posts[receive.receiver], receive.ticket);

	end->channel.sender = WEFT_ADDRESS(0, receive.sender);
	end->channel.tag = receive.tag;
	end->time = ++world->now;
	weft_post_settle(&world->posts[receive.receiver], receive.ticket);
	g_array_remove_index_fast(open, index);
}

static void receives_pair_in_the_order_of_posting(void **state)
{
	struct world world;
	struct fixture *fixture = &world.fixture;
	g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(struct open_receive));
	const guint held = 30; /* the first receives stay open to the very end */

	(void)state;
	begin(&world, 3);
	for (int64_t id = 0; id < MESSAGES; id++) {
		struct open_receive receive = {
			.sender = fixture_below(fixture, 2) ? 0 : fixture_below(fixture, RANKS),
			.receiver = fixture_below(fixture, 2) ? 1 : fixture_below(fixture, RANKS),
			.tag = (int32_t)(fixture_below(fixture, 4) ? fixture_below(fixture, 3)
								   : id)};

		if (fixture_below(fixture, 20) == 0)
			transfer(&world, receive.sender, receive.receiver, receive.tag,
				 WEFT_END_VOID | fixture_below(fixture, 2), -1);
		transfer(&world, receive.sender, receive.receiver, receive.tag, 0, id);
		receive.ticket = post(&world, WEFT_ANY_SENDER, receive.receiver, WEFT_ANY_TAG,
				      WEFT_END_RECEIVE, id);
		g_array_append_val(open, receive);
		while (open->len > held + fixture_below(fixture, 500))
			complete(&world, open, held + fixture_below(fixture, open->len - held));
	}
	assert_true(g_hash_table_size(world.posts[1].late) > 0);
	assert_true(world.posts[1].mask < MESSAGES / 4);
	while (open->len > 0)
		complete(&world, open, 0);

	const struct weft_archive *archive = finish(&world);
	g_autoptr(GArray) messages = fixture_rows(archive, WEFT_MESSAGES, 0);
	g_autoptr(GArray) thinned = fixture_rows(archive, WEFT_MESSAGES, 1);

	assert_int_equal(messages->len, MESSAGES);
	assert_int_equal(archive->overview->messages, MESSAGES);
	assert_int_equal(archive->overview->message_bytes, 8 * MESSAGES);
	assert_int_equal(archive->overview->unmatched_sends + archive->overview->unmatched_receives,
			 0);
	assert_int_equal(archive->counts[WEFT_WARNINGS], 0);
	assert_in_range(thinned->len, MESSAGES / WEFT_THINNING * 9 / 10,
			MESSAGES / WEFT_THINNING * 11 / 10);
	for (guint i = 0; i < messages->len; i++) {
		assert_int_equal(g_array_index(messages, struct weft_message, i).send.post_span, i);
		assert_int_equal(g_array_index(messages, struct weft_message, i).receive.post_span,
				 i);
	}
	fixture_end(fixture);
}

static void an_unmatched_end_names_its_peer(void **state)
{
	struct world world;

	(void)state;
	begin(&world, 0);
	transfer(&world, 2, 17, 5, 0, 1);
	transfer(&world, 2, 17, 6, WEFT_END_RECEIVE, 2);

	const struct weft_archive *archive = finish(&world);
	g_autoptr(GArray) sends = fixture_rows(archive, WEFT_UNMATCHED_SENDS, 0);
	g_autoptr(GArray) receives = fixture_rows(archive, WEFT_UNMATCHED_RECEIVES, 0);

	assert_int_equal(archive->counts[WEFT_MEMBER_RANGES], 1);
	assert_int_equal(archive->overview->messages, 0);
	assert_int_equal(sends->len, 1);
	assert_int_equal(receives->len, 1);
	assert_int_equal(g_array_index(sends, struct weft_message, 0).receive.done_location, 17);
	assert_int_equal(g_array_index(receives, struct weft_message, 0).send.post_location, 2);
	assert_int_equal(weft_archive_member(archive, 0, 0, RANKS), WEFT_NONE);
	fixture_end(&world.fixture);
}

static void hidden_and_incomplete_ends_keep_their_turn(void **state)
{
	struct world world;

	(void)state;
	begin(&world, 0);
	for (int64_t id = 0; id < 3; id++)
		transfer(&world, 0, 1, 5, id == 0 ? WEFT_END_HIDDEN : 0, id);
	for (int64_t id = 0; id < 3; id++)
		transfer(&world, 0, 1, 5, WEFT_END_RECEIVE | (id == 1 ? WEFT_END_INCOMPLETE : 0),
			 id);

	const struct weft_archive *archive = finish(&world);
	g_autoptr(GArray) messages = fixture_rows(archive, WEFT_MESSAGES, 0);

	assert_int_equal(messages->len, 1);
	assert_int_equal(g_array_index(messages, struct weft_message, 0).send.post_span, 2);
	assert_int_equal(g_array_index(messages, struct weft_message, 0).receive.post_span, 2);
	assert_int_equal(archive->overview->unmatched_sends, 1);
	assert_int_equal(archive->overview->unmatched_receives, 0);
	assert_int_equal(archive->overview->messages_left_out, 1);
	assert_true(fixture_warns(archive, "not seen to complete: 1"));
	fixture_end(&world.fixture);
}

static void nothing_is_guessed_behind_an_open_wildcard(void **state)
{
	struct world world;

	(void)state;
	begin(&world, 0);
	transfer(&world, 0, 1, 5, 0, 0);
	transfer(&world, 0, 1, 5, 0, 1);
	transfer(&world, 0, 1, 6, 0, 2);
	transfer(&world, WEFT_ANY_SENDER, 1, 5, WEFT_END_RECEIVE | WEFT_END_INCOMPLETE, 0);
	transfer(&world, 0, 1, 5, WEFT_END_RECEIVE, 1);
	transfer(&world, 0, 1, 6, WEFT_END_RECEIVE, 2);

	const struct weft_archive *archive = finish(&world);
	g_autoptr(GArray) messages = fixture_rows(archive, WEFT_MESSAGES, 0);

	assert_int_equal(messages->len, 1);
	assert_int_equal(g_array_index(messages, struct weft_message, 0).tag, 6);
	assert_int_equal(archive->overview->unmatched_sends, 2);
	assert_int_equal(archive->overview->unmatched_receives, 1);
	assert_true(fixture_warns(archive, "order is not known: 1"));
	fixture_end(&world.fixture);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(receives_pair_in_the_order_of_posting),
		cmocka_unit_test(an_unmatched_end_names_its_peer),
		cmocka_unit_test(hidden_and_incomplete_ends_keep_their_turn),
		cmocka_unit_test(nothing_is_guessed_behind_an_open_wildcard),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
