#include "weft/weft.h"

#include "recorder/clock.h"
#include "recorder/names.h"
#include "recorder/process.h"
#include "recorder/recorder.h"
#include "recorder/thread.h"

#include <string.h>

atomic_bool weft_paused;

WEFT_INLINE bool is_paused(void)
{
	return atomic_load_explicit(&weft_paused, memory_order_relaxed);
}

WEFT_INLINE bool is_off(void)
{
	return atomic_load_explicit(&weft_process.state, memory_order_relaxed) == WEFT_OFF ||
	       atomic_load_explicit(&weft_excluded, memory_order_relaxed);
}

WEFT_INLINE bool is_filtered(uint32_t name)
{
	return name & WEFT_NAME_FILTERED;
}

/* An excluded process never has a limit, and so does not even read the clock. */
WEFT_INLINE bool is_plain(const struct weft_thread *thread)
{
	return thread && !thread->tracked_depth &&
	       atomic_load_explicit(&thread->limit, memory_order_relaxed);
}

static bool is_region(weft_region_t region)
{
	return region && region <= weft_names_known;
}

WEFT_INLINE void emit_enter(struct weft_thread *thread, weft_region_t region, void *site)
{
	uint64_t shape[] = {WEFT_HEAD(WEFT_EVENT_REGION, WEFT_ENTER, 0, 0, region),
			    (uintptr_t)site};

	weft_emit(thread, weft_clock(), shape, 2, 0, 0);
}

WEFT_INLINE void emit_leave(struct weft_thread *thread, weft_region_t region)
{
	uint64_t head = WEFT_HEAD(WEFT_EVENT_REGION, WEFT_LEAVE, 0, 0, region);

	weft_emit(thread, weft_clock(), &head, 1, 0, 0);
}

/* A leave is recorded if its enter was. So while a region that a pause hid is open, a stack of bits
 * remembers which is which. */
__attribute__((noinline)) static void enter_with_care(weft_region_t region, void *site)
{
	struct weft_thread *thread = is_region(region) ? weft_thread_get() : NULL;
	bool paused = is_paused();

	if (!thread)
		return;
	if (paused || thread->tracked_depth) {
		uint32_t depth = thread->tracked_depth++;

		atomic_signal_fence(memory_order_seq_cst);
		if (depth >= WEFT_TRACKED_REGIONS) {
			if (!paused && thread->attached)
				thread->chunk->refused += 2;
			return;
		}

		uint8_t *bits = &thread->region_recorded[depth / 8];

		*bits = (uint8_t)((*bits & ~(1U << depth % 8)) | (unsigned)!paused << depth % 8);
	}
	if (!paused)
		emit_enter(thread, region, site);
}

__attribute__((noinline)) static void leave_with_care(weft_region_t region)
{
	struct weft_thread *thread = is_region(region) ? weft_thread_get() : NULL;

	if (!thread)
		return;
	if (thread->tracked_depth) {
		uint32_t depth = thread->tracked_depth - 1;
		bool recorded = depth < WEFT_TRACKED_REGIONS &&
				(thread->region_recorded[depth / 8] >> depth % 8 & 1);

		atomic_signal_fence(memory_order_seq_cst);
		thread->tracked_depth = depth;
		if (!recorded)
			return;
	}
	emit_leave(thread, region);
}

weft_region_t weft_region(const char *name)
{
	return weft_name_select(name);
}

void weft_enter(weft_region_t region)
{
	struct weft_thread *thread = weft_this_thread;

	if (WEFT_LIKELY(is_plain(thread) && !is_filtered(region) && !is_paused()))
		emit_enter(thread, region, __builtin_return_address(0));
	else if (!is_off() && !is_filtered(region))
		enter_with_care(region, __builtin_return_address(0));
}

void weft_leave(weft_region_t region)
{
	struct weft_thread *thread = weft_this_thread;

	if (WEFT_LIKELY(is_plain(thread) && !is_filtered(region)))
		emit_leave(thread, region);
	else if (!is_off() && !is_filtered(region))
		leave_with_care(region);
}

WEFT_INLINE void emit_named(enum weft_event_type type, const char *name, uint64_t operands,
			    unsigned operand_count)
{
	struct weft_thread *thread = is_off() || !name || is_paused() ? NULL : weft_thread_get();

	if (!thread)
		return;

	uint32_t id = weft_name_select(name);
	uint64_t head = WEFT_HEAD(type, WEFT_STAY, operand_count, 0, id);

	if (!is_filtered(id))
		weft_emit(thread, weft_clock(), &head, 1, operands, operand_count);
}

void weft_mark(const char *name)
{
	emit_named(WEFT_EVENT_MARK, name, 0, 0);
}

void weft_counter(const char *name, double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof bits);
	emit_named(WEFT_EVENT_COUNTER, name, bits, 2);
}

static void set_paused(bool paused)
{
	if (is_off() || atomic_exchange(&weft_paused, paused) == paused)
		return;

	struct weft_thread *thread = weft_thread_get();
	uint64_t head =
		WEFT_HEAD(paused ? WEFT_EVENT_PAUSE : WEFT_EVENT_RESUME, WEFT_STAY, 0, 0, 0);

	if (thread)
		weft_emit(thread, weft_clock(), &head, 1, 0, 0);
}

void weft_pause(void)
{
	set_paused(true);
}

void weft_resume(void)
{
	set_paused(false);
}
