#include "formats/journal/accesses.h"

#include "archive/stream.h"

enum key {
	WINDOW,
	TARGET,
	EPOCH,
	BYTES_PUT,
	BYTES_GOT,
	PATH,
	BYTES_READ,
	BYTES_WRITTEN,
	KEYS
};

static const struct {
	const char *name, *unit;
	enum weft_value_type type;
} key_facts[KEYS] = {
	[WINDOW] = {"window", NULL, WEFT_VALUE_INTEGER},
	[TARGET] = {"target", NULL, WEFT_VALUE_MEMBER},
	[EPOCH] = {"epoch", NULL, WEFT_VALUE_INTEGER},
	[BYTES_PUT] = {"bytes_put", "B", WEFT_VALUE_INTEGER},
	[BYTES_GOT] = {"bytes_got", "B", WEFT_VALUE_INTEGER},
	[PATH] = {"file", NULL, WEFT_VALUE_TEXT},
	[BYTES_READ] = {"bytes_read", "B", WEFT_VALUE_INTEGER},
	[BYTES_WRITTEN] = {"bytes_written", "B", WEFT_VALUE_INTEGER},
};
G_STATIC_ASSERT(KEYS == G_N_ELEMENTS(((struct weft_accesses *)0)->keys));

struct window {
	uint64_t handle;
	uint32_t number, communicator;
	uint32_t epochs;  /* begun so far by this process */
	GHashTable *open; /* epochs by target, or by WEFT_MPI_ANY */
};

struct file {
	uint64_t handle;
	weft_text path;
};

struct weft_access {
	uint32_t track;
	int64_t span;
	unsigned present; /* a bit for each key */
	enum key moved;   /* the one that a status fills, or KEYS */
	int64_t values[KEYS];
	/* Of a call that began an epoch, which it takes back if it fails. */
	bool began;
	int32_t target;
	uint64_t window;
};

static void free_window(void *window)
{
	g_hash_table_unref(((struct window *)window)->open);
	g_free(window);
}

static void close_stream(void *stream)
{
	weft_stream_close(stream);
	g_free(stream);
}

void weft_accesses_init(struct weft_accesses *accesses, struct weft_builder *builder)
{
	accesses->builder = builder;
	accesses->windows = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_window, NULL);
	accesses->files = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	accesses->streams = g_hash_table_new_full(NULL, NULL, NULL, close_stream);
	for (int key = 0; key < KEYS; key++)
		accesses->keys[key] = WEFT_NONE;
}

void weft_accesses_clear(struct weft_accesses *accesses)
{
	g_hash_table_unref(accesses->windows);
	g_hash_table_unref(accesses->files);
	g_hash_table_unref(accesses->streams);
}

void weft_accesses_forget(struct weft_accesses *accesses)
{
	g_hash_table_remove_all(accesses->windows);
	g_hash_table_remove_all(accesses->files);
}

void weft_accesses_add_window(struct weft_accesses *accesses, struct weft_memberships *memberships,
			      const uint64_t *words)
{
	struct weft_membership *membership = weft_membership_of(memberships, words[1]);

	g_hash_table_remove(accesses->windows, &words[0]);
	if (membership->index == WEFT_NONE)
		return;

	struct window window = {.handle = words[0],
				.number = weft_memberships_add_window(memberships, membership),
				.communicator = membership->index,
				.open = g_hash_table_new(NULL, NULL)};

	g_hash_table_add(accesses->windows, g_memdup2(&window, sizeof window));
}

void weft_accesses_add_file(struct weft_accesses *accesses, uint64_t handle, const char *path)
{
	struct file file = {handle, weft_builder_text(accesses->builder, path)};

	g_hash_table_add(accesses->files, g_memdup2(&file, sizeof file));
}

static void set(struct weft_access *access, enum key key, int64_t value)
{
	access->present |= 1U << key;
	access->values[key] = value;
}

/* A fence belongs to the epoch that it begins. Returns 0 for none. */
static uint32_t follow_epoch(struct window *window, int32_t target, enum weft_mpi_sync sync)
{
	void *key = GINT_TO_POINTER(target);

	if (sync == WEFT_MPI_ON_WINDOW)
		return 0;
	if (sync == WEFT_MPI_FENCE || sync == WEFT_MPI_BEGIN_ACCESS)
		g_hash_table_insert(window->open, key, GUINT_TO_POINTER(++window->epochs));

	void *epoch = g_hash_table_lookup(window->open, key);

	if (!epoch)
		epoch = g_hash_table_lookup(window->open, GINT_TO_POINTER(WEFT_MPI_ANY));
	if (sync == WEFT_MPI_END_ACCESS)
		g_hash_table_remove(window->open, key);
	return GPOINTER_TO_UINT(epoch);
}

static void describe_window(struct weft_access *access, struct window *window,
			    const struct weft_shape *shape)
{
	int32_t target = WEFT_PAIR_LOW(shape->words[1]);
	bool transfers = shape->type == WEFT_MPI_ACCESS;

	if (transfers && target >= 0) {
		set(access, BYTES_PUT, (int64_t)shape->words[2]);
		set(access, BYTES_GOT, (int64_t)shape->words[3]);
	}
	if (!window)
		return;

	uint32_t before = window->epochs;
	uint32_t epoch = follow_epoch(window, target,
				      transfers ? WEFT_MPI_FLUSH : WEFT_PAIR_HIGH(shape->words[1]));

	access->began = window->epochs > before;
	access->target = target;
	access->window = window->handle;
	set(access, WINDOW, window->number);
	if (target >= 0)
		set(access, TARGET, (int64_t)WEFT_PAIR(target, window->communicator));
	if (epoch > 0)
		set(access, EPOCH, epoch);
}

struct weft_access *weft_access_begin(struct weft_accesses *accesses,
				      const struct weft_call_state *call,
				      const struct weft_shape *shape)
{
	struct weft_access access = {.track = call->track, .span = call->span, .moved = KEYS};

	if (shape->type == WEFT_MPI_IO) {
		const struct file *file = g_hash_table_lookup(accesses->files, &shape->words[0]);

		if (file)
			set(&access, PATH, file->path);
		if (shape->words[1] != WEFT_MPI_ON_FILE)
			access.moved =
				shape->words[1] == WEFT_MPI_READ ? BYTES_READ : BYTES_WRITTEN;
	} else {
		describe_window(&access, g_hash_table_lookup(accesses->windows, &shape->words[0]),
				shape);
	}
	return call->span == WEFT_NO_SPAN ? NULL : g_memdup2(&access, sizeof access);
}

void weft_access_moved(struct weft_access *access, uint64_t bytes)
{
	if (access->moved != KEYS)
		set(access, access->moved, (int64_t)bytes);
}

static uint32_t index_of(struct weft_accesses *accesses, enum key key)
{
	struct weft_builder *builder = accesses->builder;

	if (accesses->keys[key] == WEFT_NONE)
		accesses->keys[key] = weft_builder_intern(
			builder, WEFT_KEYS,
			&(struct weft_key){weft_builder_text(builder, key_facts[key].name),
					   weft_builder_text(builder, key_facts[key].unit),
					   key_facts[key].type, WEFT_NONE});
	return accesses->keys[key];
}

void weft_access_end(struct weft_accesses *accesses, struct weft_access *access, bool is_void)
{
	struct weft_stream *stream =
		g_hash_table_lookup(accesses->streams, GUINT_TO_POINTER(access->track));

	if (!stream) {
		stream = g_new(struct weft_stream, 1);
		*stream = weft_stream_open(weft_builder_output(accesses->builder),
					   WEFT_SPAN_ATTRIBUTES, access->track);
		g_hash_table_insert(accesses->streams, GUINT_TO_POINTER(access->track), stream);
	}

	struct window *window = is_void && access->began
					? g_hash_table_lookup(accesses->windows, &access->window)
					: NULL;

	if (window && window->epochs == access->values[EPOCH]) {
		window->epochs--;
		g_hash_table_remove(window->open, GINT_TO_POINTER(access->target));
	}
	for (enum key key = 0; !is_void && key < KEYS; key++)
		if (access->present & 1U << key)
			*weft_stream_add(stream, struct weft_attribute) = (struct weft_attribute){
				access->span, {access->values[key]}, index_of(accesses, key)};
	g_free(access);
}
