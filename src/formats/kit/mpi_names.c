#include "formats/kit/mpi_names.h"

#include "archive/model.h"

#include <glib.h>
#include <string.h>

/* What follows the prefix, or the empty text. */
static const char *stem_of(const char *name)
{
	name += *name == 'P';
	return g_str_has_prefix(name, "MPI_") ? name + strlen("MPI_") : "";
}

/* Old tracers write MPI_SEND. */
static bool begins(const char *stem, const char *word)
{
	return g_ascii_strncasecmp(stem, word, strlen(word)) == 0;
}

bool weft_mpi_is_call(const char *name)
{
	return *stem_of(name);
}

bool weft_mpi_only_posts(const char *name)
{
	const char *stem = stem_of(name);

	return (begins(stem, "I") && !begins(stem, "In") && !begins(stem, "Is_")) ||
	       begins(stem, "Ineighbor") || begins(stem, "Start");
}

bool weft_mpi_only_completes(const char *name)
{
	const char *stem = stem_of(name);

	return begins(stem, "Wait") || begins(stem, "Test") || begins(stem, "Request_") ||
	       begins(stem, "Mrecv");
}

uint32_t weft_mpi_pattern(const char *name)
{
	/* A word stands for its v, w and block forms too, so the longer of two comes first. */
	static const struct {
		const char *word;
		uint32_t pattern;
	} words[] = {
		{"barrier", WEFT_PATTERN_BARRIER},    {"bcast", WEFT_PATTERN_ONE_TO_ALL},
		{"scatter", WEFT_PATTERN_ONE_TO_ALL}, {"gather", WEFT_PATTERN_ALL_TO_ONE},
		{"reduce_local", WEFT_NONE},          {"reduce_scatter", WEFT_PATTERN_ALL_TO_ALL},
		{"reduce", WEFT_PATTERN_ALL_TO_ONE},  {"alloc", WEFT_NONE},
		{"all", WEFT_PATTERN_ALL_TO_ALL},     {"scan", WEFT_PATTERN_PREFIX},
		{"exscan", WEFT_PATTERN_PREFIX},      {"neighbor_all", WEFT_PATTERN_NEIGHBOURS},
	};
	const char *stem = stem_of(name);

	stem += begins(stem, "I");
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (begins(stem, words[i].word))
			return words[i].pattern;
	return WEFT_NONE;
}

char *weft_mpi_name_as_in_c(const char *symbol)
{
	char *name = g_strdup(symbol);
	size_t length = strlen(name);
	char *brackets = strstr(name, "()");

	if (weft_mpi_is_call(name) && brackets && !brackets[2 + strspn(brackets + 2, " ")])
		*brackets = '\0';
	if (!g_str_has_prefix(name, "mpi_") || name[length - 1] != '_')
		return name;
	while (length > strlen("mpi_") && name[length - 1] == '_')
		name[--length] = '\0';
	for (size_t i = 0; i < MIN(length, strlen("MPI_S")); i++)
		name[i] = g_ascii_toupper(name[i]);
	return name;
}
