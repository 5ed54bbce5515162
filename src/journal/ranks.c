#include "journal/ranks.h"

#include <string.h>

int32_t weft_rank_take(const char **text)
{
	const char *next = *text + strspn(*text, " \t");
	size_t digits = strspn(next, "0123456789");
	int64_t value = 0;

	for (size_t i = 0; i < digits && value <= INT32_MAX; i++)
		value = value * 10 + (next[i] - '0');
	*text = next + digits + strspn(next + digits, " \t");
	return digits && value <= INT32_MAX ? (int32_t)value : -1;
}

/* Returns whether the list is valid. */
static bool scan(const char *list, int64_t rank, bool *found)
{
	for (*found = false;; list++) {
		int32_t first = weft_rank_take(&list), last = first;

		if (*list == '-') {
			list++;
			last = weft_rank_take(&list);
		}
		if (first < 0 || last < first)
			return false;
		*found |= first <= rank && rank <= last;
		if (*list != ',')
			return !*list;
	}
}

bool weft_rank_list_is_valid(const char *list)
{
	bool found;

	return scan(list, 0, &found);
}

bool weft_rank_list_contains(const char *list, uint32_t rank)
{
	bool found;

	return scan(list, rank, &found) && found;
}
