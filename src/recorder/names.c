/* Readers take no lock, and a fork may come at any moment. So nothing is moved or freed, and each
 * change is published by its last store. */
#include "recorder/names.h"

#include "recorder/define.h"
#include "recorder/filter.h"
#include "recorder/journal.h"
#include "recorder/process.h"
#include "recorder/recorder.h"
#include "recorder/system.h"

#include <string.h>
#include <sys/mman.h>

enum {
	FIRST_TABLE_SIZE = 256,
	ARENA_SIZE = 64 * 1024,
};

struct name {
	struct name *next; /* by id */
	uint32_t id;
	uint32_t hash;
	uint32_t selected_id;
	char text[];
};

struct table {
	_Atomic size_t size; /* a power of two, at least twice the number of names */
	struct name *_Atomic slots[];
};

struct arena {
	size_t used;
	char bytes[];
};

struct key {
	const char *text;
	size_t length;
	uint32_t hash;
};

_Atomic uint32_t weft_names_known, weft_names_defined;

static struct table *_Atomic current_table;
static struct arena *arena;
static struct name origin; /* id 0 */
static struct name *newest = &origin, *last_defined = &origin;

static struct key make_key(const char *text)
{
	struct key key = {.text = text, .length = weft_text_length(text)};
	uint64_t hash = key.length, word;
	size_t done = 0;

	for (; done + sizeof word <= key.length; done += sizeof word) {
		memcpy(&word, text + done, sizeof word);
		hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15U;
	}
	for (word = 0; done < key.length; done++)
		word = word << 8 | (unsigned char)text[done];
	key.hash = (uint32_t)((hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15U >> 32);
	return key;
}

static uint32_t find(struct key key)
{
	struct table *table = current_table;
	size_t size = table ? table->size : 0;

	if (!size)
		return 0;
	for (size_t i = key.hash;; i++) {
		const struct name *name = table->slots[i & (size - 1)];

		if (!name)
			return 0;
		if (name->hash == key.hash && strncmp(name->text, key.text, key.length) == 0 &&
		    !name->text[key.length])
			return name->selected_id;
	}
}

static void place(struct table *table, struct name *name)
{
	size_t i = name->hash;

	while (table->slots[i & (table->size - 1)])
		i++;
	table->slots[i & (table->size - 1)] = name;
}

static size_t table_bytes(size_t size)
{
	return sizeof(struct table) + size * sizeof(struct name *);
}

static bool make_room_in_table(void)
{
	struct table *old = current_table;

	if (old && newest->id < old->size / 2)
		return true;

	size_t size = old ? 2 * old->size : FIRST_TABLE_SIZE;
	struct table *table = weft_system_allocate(table_bytes(size));

	if (!table)
		return false;
	table->size = size;
	for (struct name *name = origin.next; name; name = name->next)
		place(table, name);
	current_table = table;
	/* A reader that is still in the old table finds it empty, and asks again under the lock. */
	if (old)
		weft_system_advise(old, table_bytes(old->size), MADV_DONTNEED);
	return true;
}

static struct name *allocate(size_t length)
{
	size_t size = (offsetof(struct name, text) + length + 1 + 7) / 8 * 8;

	if (!arena || size > ARENA_SIZE - sizeof *arena - arena->used)
		arena = weft_system_allocate(ARENA_SIZE);
	if (!arena)
		return NULL;
	arena->used += size;
	return (struct name *)(arena->bytes + arena->used - size);
}

static uint32_t add(struct key key)
{
	while (newest->next)
		newest = newest->next;

	struct name *name = make_room_in_table() ? allocate(key.length) : NULL;

	if (!name)
		return 0;
	name->id = newest->id + 1;
	name->hash = key.hash;
	/* ThreadSanitizer would see a memcpy(), but not the ordering, and report a race. */
	for (size_t i = 0; i < key.length; i++)
		((volatile char *)name->text)[i] = key.text[i];
	name->selected_id = name->id | (weft_filter_rejects(name->text) ? WEFT_NAME_FILTERED : 0);
	__atomic_store_n(&newest->next, name, __ATOMIC_RELEASE);
	weft_names_known = name->id;
	place(current_table, name);
	if (weft_journal_is_open())
		weft_names_define();
	return name->selected_id;
}

uint32_t weft_name_select(const char *text)
{
	if (!text)
		return 0;

	struct key key = make_key(text);
	uint32_t id = find(key);

	if (id)
		return id;

	struct weft_guard guard = weft_process_lock();

	id = find(key);
	if (!id)
		id = add(key);
	weft_process_unlock(guard);
	return id;
}

uint32_t weft_name_intern(const char *text)
{
	return weft_name_select(text) & ~WEFT_NAME_FILTERED;
}

bool weft_names_define(void)
{
	for (struct name *name = last_defined->next; name; name = name->next) {
		struct weft_name_definition fields = {.id = name->id};

		if (!weft_define_locked(WEFT_DEFINE_NAME, &fields, sizeof fields, name->text))
			return false;
		last_defined = name;
		weft_names_defined = name->id;
	}
	return true;
}

void weft_names_forget(void)
{
	last_defined = &origin;
	weft_names_defined = 0;
}
