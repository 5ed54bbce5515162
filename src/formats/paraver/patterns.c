#include "formats/paraver/patterns.h"

#include "archive/model.h"

#include <glib.h>
#include <string.h>

/* A stem stands for its v, w and block forms too, so the longer of two comes first. */
static const struct {
	const char *stem;
	enum weft_pattern pattern;
} collectives[] = {
	{"barrier", WEFT_PATTERN_BARRIER},
	{"bcast", WEFT_PATTERN_ONE_TO_ALL},
	{"scatter", WEFT_PATTERN_ONE_TO_ALL},
	{"gather", WEFT_PATTERN_ALL_TO_ONE},
	{"reduce_scatter", WEFT_PATTERN_ALL_TO_ALL},
	{"reduce", WEFT_PATTERN_ALL_TO_ONE},
	{"all", WEFT_PATTERN_ALL_TO_ALL},
	{"scan", WEFT_PATTERN_PREFIX},
	{"exscan", WEFT_PATTERN_PREFIX},
	{"neighbor_all", WEFT_PATTERN_NEIGHBOURS},
};

uint32_t weft_prv_pattern_of(const char *function)
{
	g_autofree char *name = g_ascii_strdown(function, -1);

	if (!g_str_has_prefix(name, "mpi_") || strstr(name, "_local") || strstr(name, "_mem"))
		return WEFT_NONE;

	const char *stem = name + strlen("mpi_");

	stem += *stem == 'i';
	for (size_t i = 0; i < G_N_ELEMENTS(collectives); i++)
		if (g_str_has_prefix(stem, collectives[i].stem))
			return collectives[i].pattern;
	return WEFT_NONE;
}
