/* Prints the function, file and line of call sites.
 * Usage: find_sources STARTED_NS PROGRAM BUILD_ID [MODULE BUILD_ID ADDRESS CALLEE]... */
#include <glib.h>
#include <stdio.h>

#include "symbols/symbols.h"

int main(int argc, char **argv)
{
	if (argc % 4 != 0)
		return 2;

	struct weft_symbols *symbols = weft_symbols_new();
	struct weft_binary program = {argv[2], argv[3], g_ascii_strtoll(argv[1], NULL, 10)};

	for (char **site = argv + 4; *site; site += 4) {
		struct weft_binary module = {site[0], site[1], program.started_ns};
		struct weft_source source = weft_symbols_find(
			symbols, &module, &program, g_ascii_strtoull(site[2], NULL, 16), site[3]);

		printf("%s\t%s\t%u\n", source.function ? source.function : "",
		       source.file ? source.file : "", source.line);
	}
	weft_symbols_free(symbols);
	return 0;
}
