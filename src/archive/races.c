#include "archive/races.h"

#include <glib.h>

/* More than there are threads on a channel. */
enum {
	MOST_PAIRS = 128
};

bool weft_races_release(struct weft_races *races, const struct weft_pair *coming,
			struct weft_pair *released)
{
	if (races->count == 0) {
		if (!coming) {
			g_free(races->pairs);
			*races = (struct weft_races){0};
		}
		return false;
	}
	/* Most channels have one receiving thread, and keep one pair. */
	if (coming && races->capacity == 1 &&
	    races->pairs->receive.calls.post_location != coming->receive.calls.post_location) {
		races->capacity = MOST_PAIRS;
		races->pairs = g_renew(struct weft_pair, races->pairs, races->capacity);
	}
	if (coming && races->count < races->capacity)
		return false;

	struct weft_pair *first = races->pairs;

	for (struct weft_pair *each = first + 1; each < races->pairs + races->count; each++)
		if (each->receive.time < first->receive.time)
			first = each;
	*released = *first;
	*first = races->pairs[--races->count];
	return true;
}

/* No more receives can have ended than sends begun, so an older pair's ended late enough. */
static struct weft_pair *find_donor(const struct weft_races *races, const struct weft_pair *early)
{
	struct weft_pair *donor = NULL;

	for (struct weft_pair *each = races->pairs; each < races->pairs + races->count; each++)
		if (each->send.bytes == early->send.bytes && each->send.time < early->send.time &&
		    each->receive.time >= early->send.time &&
		    (!donor || each->send.time > donor->send.time))
			donor = each;
	return donor;
}

bool weft_races_add(struct weft_races *races, const struct weft_pair *pair)
{
	if (!races->pairs) {
		races->pairs = g_new(struct weft_pair, 1);
		races->capacity = 1;
	}

	struct weft_pair *early = &races->pairs[races->count++], *donor;
	bool exchanged = false;

	*early = *pair;
	for (; early->receive.time < early->send.time && (donor = find_donor(races, early));
	     early = donor) {
		struct weft_end receive = donor->receive;

		donor->receive = early->receive;
		early->receive = receive;
		exchanged = true;
	}
	return exchanged;
}
