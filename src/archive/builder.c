#include "archive/builder_state.h"

#include "archive/output.h"
#include "archive/schema.h"
#include "archive/spool.h"
#include "archive/summariser.h"

struct weft_builder *weft_builder_new(const char *path, int64_t tick_ns, GError **error)
{
	struct weft_builder *builder = g_new0(struct weft_builder, 1);

	builder->tick_ns = tick_ns;
	g_mutex_init(&builder->lock);
	for (int table = 0; table < WEFT_DEFINITION_TABLES; table++) {
		builder->tables[table] = g_array_new(FALSE, FALSE, weft_schemas[table].row_size);
		builder->known[table] = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
							      (GDestroyNotify)g_bytes_unref, NULL);
	}
	weft_builder_text(builder, "");
	builder->summariser = weft_summariser_new(builder, tick_ns);
	if (!(builder->output = weft_output_create(path, tick_ns, error)) ||
	    !(builder->spool = weft_spool_create(path, error)))
		g_clear_pointer(&builder, weft_builder_free);
	return builder;
}

struct weft_builder *weft_builder_new_survey(const char *path, int64_t tick_ns, GError **error)
{
	static const enum weft_table unwanted[] = {WEFT_SPANS,           WEFT_LONG_SPANS,
						   WEFT_EVENTS,          WEFT_SAMPLES,
						   WEFT_SPAN_ATTRIBUTES, WEFT_EVENT_DIGESTS};
	struct weft_builder *builder = weft_builder_new(path, tick_ns, error);

	if (!builder)
		return NULL;
	g_clear_pointer(&builder->summariser, weft_summariser_free);
	for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
		weft_output_discard(builder->output, unwanted[i]);
	return builder;
}

void weft_builder_expect_strangers(struct weft_builder *builder)
{
	builder->strangers = true;
}

void weft_builder_free(struct weft_builder *builder)
{
	if (!builder)
		return;
	weft_output_free(builder->output);
	weft_spool_free(builder->spool);
	g_clear_pointer(&builder->summariser, weft_summariser_free);
	for (int table = 0; table < WEFT_DEFINITION_TABLES; table++) {
		g_array_unref(builder->tables[table]);
		g_hash_table_unref(builder->known[table]);
	}
	g_mutex_clear(&builder->lock);
	g_free(builder);
}

int64_t weft_builder_tick_ns(const struct weft_builder *builder)
{
	return builder->tick_ns;
}

struct weft_output *weft_builder_output(struct weft_builder *builder)
{
	return builder->output;
}

struct weft_spool *weft_builder_spool(struct weft_builder *builder)
{
	return builder->spool;
}

struct weft_summariser *weft_builder_summariser(struct weft_builder *builder)
{
	return builder->summariser;
}

static uint32_t intern_rows(struct weft_builder *builder, enum weft_table table, const void *rows,
			    size_t count)
{
	g_autoptr(GBytes) key = g_bytes_new(rows, count * weft_schemas[table].row_size);
	g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
	void *found;

	if (g_hash_table_lookup_extended(builder->known[table], key, NULL, &found))
		return GPOINTER_TO_UINT(found);

	uint32_t index = builder->tables[table]->len;

	g_array_append_vals(builder->tables[table], rows, (guint)count);
	g_hash_table_insert(builder->known[table], g_steal_pointer(&key), GUINT_TO_POINTER(index));
	return index;
}

weft_text weft_builder_text(struct weft_builder *builder, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);

	return intern_rows(builder, WEFT_STRINGS, valid, strlen(valid) + 1);
}

char *weft_builder_copy_text(struct weft_builder *builder, weft_text text)
{
	g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);

	return g_strdup(builder->tables[WEFT_STRINGS]->data + text);
}

uint32_t weft_builder_intern(struct weft_builder *builder, enum weft_table table, const void *row)
{
	return intern_rows(builder, table, row, 1);
}

uint32_t weft_builder_add(struct weft_builder *builder, enum weft_table table, const void *row)
{
	g_mutex_lock(&builder->lock);
	uint32_t index = g_array_append_vals(builder->tables[table], row, 1)->len - 1;

	g_mutex_unlock(&builder->lock);
	return index;
}

uint32_t weft_builder_count(struct weft_builder *builder, enum weft_table table)
{
	g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);

	return builder->tables[table]->len;
}

void weft_builder_get(struct weft_builder *builder, enum weft_table table, uint32_t index,
		      void *row)
{
	size_t size = weft_schemas[table].row_size;

	g_mutex_lock(&builder->lock);
	memcpy(row, builder->tables[table]->data + index * size, size);
	g_mutex_unlock(&builder->lock);
}

void weft_builder_set(struct weft_builder *builder, enum weft_table table, uint32_t index,
		      const void *row)
{
	size_t size = weft_schemas[table].row_size;

	g_mutex_lock(&builder->lock);
	memcpy(builder->tables[table]->data + index * size, row, size);
	g_mutex_unlock(&builder->lock);
}

void weft_builder_stretch(struct weft_builder *builder, uint32_t location, int64_t time)
{
	g_mutex_lock(&builder->lock);
	for (struct weft_location *row; location != WEFT_NONE; location = row->parent) {
		row = &g_array_index(builder->tables[WEFT_LOCATIONS], struct weft_location,
				     location);
		row->start = MIN(row->start, time);
		row->end = MAX(row->end, time);
	}
	g_mutex_unlock(&builder->lock);
}

void weft_builder_join(struct weft_builder *builder, uint32_t communicator, uint32_t side,
		       uint32_t rank, uint32_t location)
{
	struct weft_member_range member = {communicator, side, rank, 1, location, 0};

	weft_builder_add(builder, WEFT_MEMBER_RANGES, &member);
}

void weft_builder_warn(struct weft_builder *builder, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *warning = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	weft_text text = weft_builder_text(builder, warning);

	weft_builder_intern(builder, WEFT_WARNINGS, &text);
}
