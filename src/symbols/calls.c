#include "symbols/calls.h"

#include <string.h>

/* A walk along tail calls, in search of those that lead to the callee. */
struct search {
	struct weft_module *module;
	const char *callee;
	GHashTable *visited; /* function addresses */
	struct weft_source found;
	bool unsure;
};

/* What follows "MPI_" or its like, if the name is one of MPI's in any language; else NULL. */
static const char *mpi_name(const char *name)
{
	if (g_ascii_tolower(*name) == 'p')
		name++;
	if (g_ascii_strncasecmp(name, "mpi", strlen("mpi")) != 0)
		return NULL;
	name += strlen("mpi");
	name += MIN(strspn(name, "xXr"), 2);
	return *name == '_' ? name + 1 : NULL;
}

static bool names_callee(const char *name, const char *callee)
{
	const char *mpi = mpi_name(name), *wanted = mpi_name(callee);

	if (!mpi || !wanted)
		return strcmp(name, callee) == 0;

	size_t length = strlen(wanted) - (g_str_has_suffix(wanted, "_c") ? strlen("_c") : 0);

	/* The endings that MPI's bindings and Fortran compilers add. */
	return g_ascii_strncasecmp(mpi, wanted, length) == 0 &&
	       g_regex_match_simple("^(_(c|f|fts|f08|f08ts|cptr|large))*_*$", mpi + length,
				    G_REGEX_CASELESS, 0);
}

/* Compilers name the copies and parts of a function NAME.SOMETHING. */
static bool is_copy_of(const char *symbol, const char *name)
{
	size_t length = strlen(name);

	return strncmp(symbol, name, length) == 0 && (!symbol[length] || symbol[length] == '.');
}

static void note_call(struct search *search, uint64_t address)
{
	struct weft_source source = weft_module_source_at(search->module, address);

	if (!source.line || (search->found.line && (source.line != search->found.line ||
						    strcmp(source.file, search->found.file) != 0)))
		search->unsure = true;
	search->found = source;
}

static void follow(struct search *search, struct weft_call_target target);

static void visit(struct search *search, uint64_t function)
{
	if (search->unsure || !g_hash_table_add(search->visited, GSIZE_TO_POINTER(function)))
		return;

	g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(struct weft_call));

	if (!weft_dwarf_read_calls(search->module->dwarf, function, calls))
		search->unsure = true;
	for (guint i = 0; i < calls->len; i++) {
		const struct weft_call *call = &g_array_index(calls, struct weft_call, i);

		if (!call->tail)
			continue;
		if (call->target.name && names_callee(call->target.name, search->callee))
			note_call(search, call->address);
		else
			follow(search, call->target);
	}
}

static void follow(struct search *search, struct weft_call_target target)
{
	GArray *functions = search->module->functions;
	bool defined = false;

	if (target.address) {
		visit(search, target.address);
		return;
	}
	for (guint i = 0; target.name && i < functions->len; i++) {
		const struct weft_function_symbol *symbol =
			&g_array_index(functions, struct weft_function_symbol, i);

		if (is_copy_of(symbol->name, target.name)) {
			defined = true;
			visit(search, symbol->range.start);
		}
	}
	/* A pointer or another binary may lead anywhere, but MPI and Weft do not jump back out. */
	if (!defined &&
	    !(target.name && (mpi_name(target.name) || g_str_has_prefix(target.name, "weft_"))))
		search->unsure = true;
}

struct weft_source weft_module_find_tail_call(struct weft_module *module,
					      struct weft_call_target target, const char *callee)
{
	g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
	struct search search = {.module = module, .callee = callee, .visited = visited};

	follow(&search, target);
	if (search.found.line && !search.unsure)
		return search.found;
	return (struct weft_source){.function = target.name};
}

/* Returns false if DWARF does not describe the call. */
static bool described_target(struct weft_module *module, uint64_t return_address,
			     struct weft_call_target *target)
{
	g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(struct weft_call));

	weft_dwarf_read_calls(module->dwarf, return_address - 1, calls);
	for (guint i = 0; i < calls->len; i++) {
		const struct weft_call *call = &g_array_index(calls, struct weft_call, i);

		if (!call->tail && call->return_address == return_address) {
			*target = call->target;
			return true;
		}
	}
	return false;
}

/* Returns false if the machine code is of an unknown kind. */
static bool decoded_target(struct weft_module *module, uint64_t return_address,
			   struct weft_call_target *target)
{
	if (!weft_code_call_target(module->file.elf, module->imports, return_address, target))
		return false;

	const struct weft_function_symbol *symbol =
		weft_address_ranges_find(module->functions, target->address);

	if (symbol && symbol->range.start == target->address)
		target->name = symbol->name;
	else
		target->address = 0;
	return true;
}

struct weft_source weft_module_find_call(struct weft_module *module, uint64_t return_address,
					 const char *callee)
{
	struct weft_source caller = weft_module_source_at(module, return_address - 1);
	struct weft_call_target target = {0};
	bool examined = decoded_target(module, return_address, &target);

	if (!target.name)
		examined |= described_target(module, return_address, &target);
	if (!examined || (target.name && names_callee(target.name, callee)))
		return caller;
	if (target.name)
		return weft_module_find_tail_call(module, target, callee);
	/* A pointer may have led to the callee, or to any function that ends by calling it. */
	return (struct weft_source){.function = caller.function};
}
