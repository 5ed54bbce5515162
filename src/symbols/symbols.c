#include "symbols/symbols.h"

#include <stdlib.h>
#include <string.h>

#include "symbols/calls.h"
#include "symbols/fortran.h"
#include "symbols/mpi4py.h"

/* From the C++ runtime, whose header is not for C. */
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

struct weft_symbols {
	GHashTable *modules; /* path -> module, or NULL for a file that cannot be read */
	char *function;      /* of the last look-up */
};

static void free_module(void *module)
{
	weft_module_free(module);
}

struct weft_symbols *weft_symbols_new(void)
{
	struct weft_symbols *symbols = g_new0(struct weft_symbols, 1);

	symbols->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_module);
	return symbols;
}

void weft_symbols_free(struct weft_symbols *symbols)
{
	if (!symbols)
		return;
	g_hash_table_unref(symbols->modules);
	g_free(symbols->function);
	g_free(symbols);
}

static struct weft_module *module_of(struct weft_symbols *symbols, const struct weft_binary *binary)
{
	void *module = NULL;

	if (!binary)
		return NULL;
	if (!g_hash_table_lookup_extended(symbols->modules, binary->path, NULL, &module)) {
		module = weft_module_open(binary->path);
		g_hash_table_insert(symbols->modules, g_strdup(binary->path), module);
	}
	return module && weft_module_matches(module, binary) ? module : NULL;
}

/* Demangles, and drops what tools append to a name, such as ".constprop.0" or a version. */
static char *readable_name(const char *symbol)
{
	size_t length = strcspn(symbol, ".@");
	char *name = length ? g_strndup(symbol, length) : g_strdup(symbol);
	int status;
	char *demangled =
		g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, &status) : NULL;

	if (demangled) {
		g_free(name);
		name = g_strdup(demangled);
		free(demangled);
	}
	return name;
}

struct weft_source weft_symbols_find(struct weft_symbols *symbols, const struct weft_binary *module,
				     const struct weft_binary *program, uint64_t address,
				     const char *callee)
{
	struct weft_module *caller = module_of(symbols, module);
	bool ends_main =
		caller && caller->start_up.start < address && address < caller->start_up.end;

	if (ends_main)
		caller = module_of(symbols, program);
	if (!caller)
		return (struct weft_source){0};
	weft_module_load(caller);

	struct weft_call_target main_function = {.name = "main"};
	struct weft_source source =
		ends_main ? weft_module_find_tail_call(caller, main_function, callee)
			  : weft_module_find_call(caller, address, callee);

	if (!ends_main && source.line && weft_dwarf_is_fortran(caller->dwarf, address - 1))
		weft_fortran_mend_line(caller, address, callee, &source);
	source.is_helper |= weft_mpi4py_calls_for_itself(caller, address, callee);
	g_free(symbols->function);
	symbols->function = source.function ? readable_name(source.function) : NULL;
	source.function = symbols->function;
	return source;
}
