/* Finds the places, keys and texts that events spell out. */
#pragma once

#include "archive/builder.h"
#include "formats/chrome/memo.h"
#include "formats/chrome/records.h"
#include "text/encode.h"

/* One line of a counter. Its type is known only once all its values are. */
struct weft_chrome_series {
	weft_text name;
	uint32_t colour;
	bool has_real, has_unsigned, has_negative;
	uint32_t key; /* WEFT_NONE until then */
	enum weft_value_type type;
};

struct weft_chrome_names {
	struct weft_builder *builder;
	GHashTable *regions, *places, *keys, *texts, *sites, *series_by_name;
	GArray *place_regions, *series;
	GString *key;
	struct weft_chrome_memo *recent_places;
	uint32_t thread_time_key;
};

void weft_chrome_names_init(struct weft_chrome_names *names, struct weft_builder *builder);
void weft_chrome_names_clear(struct weft_chrome_names *names);

/* Makes one key of several values, with a byte that is no UTF-8 after each. */
static inline const char *weft_chrome_join(GString *key, const struct weft_chrome_event *event,
					   const struct weft_chrome_value *values, size_t count)
{
	size_t size = count + 1;

	for (size_t i = 0; i < count; i++)
		size += values[i].size;
	key->len = 0;

	char *next = weft_chrome_room(key, size);

	for (size_t i = 0; i < count; i++) {
		next = weft_chrome_copy(next, weft_chrome_text(event, values[i]), values[i].size);
		*next++ = '\xff';
	}
	*next = '\0';
	return key->str;
}

/* Of the event, but named by `name`. `site` is the label of a defined one, or absent. */
uint32_t weft_chrome_place(struct weft_chrome_names *names, const struct weft_chrome_event *event,
			   struct weft_chrome_value name, struct weft_chrome_value site);

static inline uint32_t weft_chrome_region(const struct weft_chrome_names *names, uint32_t place)
{
	return g_array_index(names->place_regions, uint32_t, place);
}

/* Makes an attribute of an argument. False if its value does not fit the key that the file defines.
 */
bool weft_chrome_attribute(struct weft_chrome_names *names, const char *name, const char *text,
			   enum weft_chrome_type type, struct weft_chrome_attribute *attribute);

/* The key for a span's time on its thread's own clock. */
uint32_t weft_chrome_thread_time_key(struct weft_chrome_names *names);

/* Fills in a sample's series, value and type from an argument. False if that is no number. */
bool weft_chrome_sample(struct weft_chrome_names *names, const struct weft_chrome_event *event,
			const struct weft_chrome_argument *argument,
			struct weft_chrome_sample *sample);

/* Once all samples are taken. */
struct weft_sample weft_chrome_settle_sample(struct weft_chrome_names *names, int64_t time,
					     const struct weft_chrome_sample *sample);

/* What Weft's own definitions give. A region's name and type may be NULL. */
void weft_chrome_define_region(struct weft_chrome_names *names, const char *name, const char *type,
			       uint32_t region);
void weft_chrome_define_site(struct weft_chrome_names *names, const char *label, uint32_t site);
void weft_chrome_define_key(struct weft_chrome_names *names, const char *label,
			    const struct weft_key *key);
