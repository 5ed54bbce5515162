#include "launch/filters.h"

#include "analysis/misuse.h"
#include "analysis/selection.h"
#include "journal/folder.h"

static const struct {
	const char *option, *variable;
} kinds[WEFT_FILTER_KINDS] = {
	[WEFT_FILTER_INCLUDE] = {"--include", WEFT_INCLUDE_VARIABLE},
	[WEFT_FILTER_EXCLUDE] = {"--exclude", WEFT_EXCLUDE_VARIABLE},
	[WEFT_FILTER_RANKS] = {"--ranks", WEFT_RANKS_VARIABLE},
};

static bool check_list(int kind, const char *list, GError **error)
{
	if (kind == WEFT_FILTER_RANKS) {
		struct weft_ranks *ranks = weft_ranks_parse(list, error);
		bool valid = ranks != NULL;

		weft_ranks_free(ranks);
		return valid;
	}
	return !g_regex_match_simple("(^|,)\\s*(,|$)", list, G_REGEX_RAW, 0) ||
	       weft_fail_usage(error,
			       "%s '%s' has an empty pattern: write names with * and ?, as in "
			       "'MPI_Test*,MPI_Iprobe'",
			       kinds[kind].option, list);
}

bool weft_filters_check(const struct weft_filters *filters, GError **error)
{
	for (int kind = 0; kind < WEFT_FILTER_KINDS; kind++)
		for (char **list = filters->lists[kind]; list && *list; list++)
			if (!check_list(kind, *list, error))
				return false;
	return true;
}

/* Without the blanks that mean nothing, since not every launcher can pass a blank on. */
static char *join(int kind, char **lists)
{
	g_autofree char *all = g_strjoinv(",", lists);
	g_auto(GStrv) parts =
		g_regex_split_simple(kind == WEFT_FILTER_RANKS ? "\\s" : " +(?=,)|(?<=,) +",
				     g_strstrip(all), G_REGEX_RAW, 0);

	return g_strjoinv("", parts);
}

char *weft_filters_export(const struct weft_filters *filters, bool inherited)
{
	g_autoptr(GString) remark = g_string_new(NULL);

	for (int kind = 0; kind < WEFT_FILTER_KINDS; kind++) {
		const char *variable = kinds[kind].variable;
		const char *present = g_getenv(variable);

		if (filters->lists[kind]) {
			g_autofree char *list = join(kind, filters->lists[kind]);

			g_setenv(variable, list, TRUE);
		} else if (present && present[0] && !inherited) {
			g_string_append_printf(remark, "%s%s in the environment is ignored: use %s",
					       remark->len ? "; " : "", variable,
					       kinds[kind].option);
			g_unsetenv(variable);
		}
	}
	return remark->len ? g_strdup(remark->str) : NULL;
}

void weft_filters_clear(struct weft_filters *filters)
{
	for (int kind = 0; kind < WEFT_FILTER_KINDS; kind++)
		g_clear_pointer(&filters->lists[kind], g_strfreev);
}
