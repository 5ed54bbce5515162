#include "recorder/filter.h"

#include "journal/folder.h"
#include "journal/ranks.h"
#include "recorder/complain.h"
#include "recorder/define.h"
#include "recorder/recorder.h"
#include "recorder/settings.h"
#include "recorder/threads.h"

#include <errno.h>
#include <string.h>

enum {
	KINDS = WEFT_FILTER_RANKS + 1,
	LONGEST_VARIABLE = 128 * 1024, /* that the kernel passes to a program */
};

atomic_bool weft_excluded;

static char filters[KINDS][LONGEST_VARIABLE]; /* empty where not in force */
static bool rank_known;

void weft_filter_read(void)
{
	static const char *const names[KINDS] = {
		[WEFT_FILTER_INCLUDE] = WEFT_INCLUDE_VARIABLE "=",
		[WEFT_FILTER_EXCLUDE] = WEFT_EXCLUDE_VARIABLE "=",
		[WEFT_FILTER_RANKS] = WEFT_RANKS_VARIABLE "=",
	};

	for (int kind = 0; kind < KINDS; kind++)
		if (!weft_setting_read(names[kind], filters[kind], LONGEST_VARIABLE))
			filters[kind][0] = '\0';
}

static const char *skip_character(const char *text)
{
	do
		text++;
	while (((unsigned char)*text & 0xc0) == 0x80);
	return text;
}

/* Only the latest star ever needs to take more. Not fnmatch(), which allocates, and gives brackets
 * a meaning. */
static bool matches(const char *pattern, const char *end, const char *name)
{
	const char *after_star = NULL, *star_end = NULL;

	while (*name) {
		if (pattern < end && *pattern == '*') {
			after_star = ++pattern;
			star_end = name;
		} else if (pattern < end && (*pattern == '?' || *pattern == *name)) {
			name = *pattern++ == '?' ? skip_character(name) : name + 1;
		} else if (after_star) {
			pattern = after_star;
			name = star_end = skip_character(star_end);
		} else {
			return false;
		}
	}
	return pattern + strspn(pattern, "*") >= end;
}

static bool any_matches(const char *patterns, const char *name)
{
	while (*(patterns += strspn(patterns, ", "))) {
		const char *next = patterns + strcspn(patterns, ","), *end = next;

		while (end[-1] == ' ')
			end--;
		if (matches(patterns, end, name))
			return true;
		patterns = next;
	}
	return false;
}

bool weft_filter_rejects(const char *name)
{
	const char *included = filters[WEFT_FILTER_INCLUDE];

	return (*included && !any_matches(included, name)) ||
	       any_matches(filters[WEFT_FILTER_EXCLUDE], name);
}

static void define(enum weft_filter_kind kind)
{
	struct weft_filter_definition fields = {
		.kind = kind, .excludes_process = kind == WEFT_FILTER_RANKS && weft_excluded};

	if (*filters[kind])
		weft_define_or_lose(WEFT_DEFINE_FILTER, &fields, sizeof fields, filters[kind]);
}

/* Returns whether that has just excluded the process. */
static bool apply_ranks(int32_t rank)
{
	const char *list = filters[WEFT_FILTER_RANKS];

	if (rank_known || rank < 0)
		return false;
	rank_known = true;
	weft_excluded = *list && !weft_rank_list_contains(list, (uint32_t)rank);
	return weft_excluded;
}

void weft_filter_define(int32_t launch_rank)
{
	char *list = filters[WEFT_FILTER_RANKS];

	if (*list && !weft_rank_list_is_valid(list)) {
		errno = EINVAL;
		weft_complain_of_error("cannot use " WEFT_RANKS_VARIABLE, list,
				       "all ranks are recorded");
		*list = '\0';
	}
	apply_ranks(launch_rank);
	for (int kind = 0; kind < KINDS; kind++)
		define(kind);
}

void weft_filter_learn_rank(int32_t rank)
{
	if (!apply_ranks(rank))
		return;
	define(WEFT_FILTER_RANKS);
	weft_threads_invalidate();
}
