#include "symbols/module.h"

#include <string.h>

/* Since glibc 2.34, main is called by a small function that has no symbol in a stripped libc and
 * lies just before __libc_start_main. Before that, __libc_start_main made the call itself. */
static struct weft_address_range find_start_up(GArray *functions)
{
	const uint64_t helper_size = 256;

	for (guint i = 0; i < functions->len; i++) {
		struct weft_function_symbol *symbol =
			&g_array_index(functions, struct weft_function_symbol, i);

		if (strcmp(symbol->name, "__libc_start_main") == 0)
			return (struct weft_address_range){symbol->range.start - helper_size,
							   symbol->range.end};
	}
	return (struct weft_address_range){0};
}

struct weft_module *weft_module_open(const char *path)
{
	struct weft_elf_file file;

	if (!weft_elf_file_open(&file, path))
		return NULL;

	struct weft_module *module = g_new0(struct weft_module, 1);

	module->path = g_strdup(path);
	module->file = file;
	module->functions = g_array_new(FALSE, FALSE, sizeof(struct weft_function_symbol));
	weft_elf_read_functions(file.elf, module->functions);
	module->start_up = find_start_up(module->functions);
	return module;
}

void weft_module_free(struct weft_module *module)
{
	if (!module)
		return;
	weft_dwarf_index_free(module->dwarf);
	g_clear_pointer(&module->imports, g_hash_table_unref);
	g_clear_pointer(&module->methods, g_array_unref);
	g_array_unref(module->functions);
	weft_elf_file_close(&module->debug_file);
	weft_elf_file_close(&module->file);
	g_free(module->path);
	g_free(module);
}

bool weft_module_matches(const struct weft_module *module, const struct weft_binary *binary)
{
	return g_ascii_strcasecmp(module->file.build_id, binary->build_id) == 0 &&
	       (*binary->build_id || module->file.written_ns <= binary->started_ns);
}

void weft_module_load(struct weft_module *module)
{
	if (module->dwarf)
		return;

	Dwarf *dwarf = module->file.dwarf;

	if (!dwarf && weft_elf_file_open_debug(&module->debug_file, &module->file, module->path)) {
		weft_elf_read_functions(module->debug_file.elf, module->functions);
		dwarf = module->debug_file.dwarf;
	}
	weft_address_ranges_sort(module->functions);
	module->imports = weft_elf_read_imports(module->file.elf);
	module->dwarf = weft_dwarf_index_new(dwarf);
}

struct weft_source weft_module_source_at(struct weft_module *module, uint64_t address)
{
	struct weft_function_symbol *symbol = weft_address_ranges_find(module->functions, address);

	return weft_dwarf_source_at(module->dwarf, address, symbol ? symbol->name : NULL);
}
