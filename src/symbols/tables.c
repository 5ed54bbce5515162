#include "symbols/tables.h"

#include <string.h>

static void read_table(Elf *elf, Elf_Data *table, size_t names, GArray *functions)
{
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
		if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF ||
		    symbol.st_size == 0)
			continue;
		struct weft_function_symbol function = {
			.range = {symbol.st_value, symbol.st_value + symbol.st_size},
			.name = elf_strptr(elf, names, symbol.st_name),
		};
		if (function.name)
			g_array_append_val(functions, function);
	}
}

void weft_elf_read_functions(Elf *elf, GArray *functions)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) &&
		    (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
			read_table(elf, elf_getdata(section, NULL), header.sh_link, functions);
}

static const char *symbol_name(Elf *elf, size_t table, int index)
{
	Elf_Scn *section = elf_getscn(elf, table);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (index == STN_UNDEF || !gelf_getshdr(section, &header) ||
	    !gelf_getsym(elf_getdata(section, NULL), index, &symbol))
		return NULL;
	return elf_strptr(elf, header.sh_link, symbol.st_name);
}

struct relocation {
	GElf_Rela entry;
	size_t symbols; /* the section of its symbol */
};

static GArray *read_relocations(Elf *elf)
{
	GArray *relocations = g_array_new(FALSE, FALSE, sizeof(struct relocation));
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
			continue;

		Elf_Data *table = elf_getdata(section, NULL);
		struct relocation relocation = {.symbols = header.sh_link};

		for (int i = 0; gelf_getrela(table, i, &relocation.entry); i++)
			g_array_append_val(relocations, relocation);
	}
	return relocations;
}

GHashTable *weft_elf_read_imports(Elf *elf)
{
	GHashTable *imports = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) relocations = read_relocations(elf);

	for (guint i = 0; i < relocations->len; i++) {
		const struct relocation *each = &g_array_index(relocations, struct relocation, i);
		GElf_Xword info = each->entry.r_info;

		if (GELF_R_TYPE(info) == R_X86_64_JUMP_SLOT ||
		    GELF_R_TYPE(info) == R_X86_64_GLOB_DAT)
			g_hash_table_insert(
				imports, GSIZE_TO_POINTER(each->entry.r_offset),
				(void *)symbol_name(elf, each->symbols, GELF_R_SYM(info)));
	}
	return imports;
}

/* Maps the start of each function to that of the next, from the sorted index of unwinding rules. */
static GHashTable *read_function_bounds(Elf *elf)
{
	/* Version 1; then a 4-byte pointer, a 4-byte count, and 4-byte offsets from the index. */
	static const uint8_t usual_form[] = {1, 0x1b, 0x03, 0x3b};
	GHashTable *bounds = g_hash_table_new(NULL, NULL);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		const uint8_t *index =
			segment.p_type == PT_GNU_EH_FRAME
				? weft_elf_bytes_at(elf, segment.p_vaddr, segment.p_filesz)
				: NULL;
		int32_t pair[4];

		if (!index || segment.p_filesz < sizeof usual_form ||
		    memcmp(index, usual_form, sizeof usual_form) != 0)
			continue;
		for (size_t at = 12; at + sizeof pair <= segment.p_filesz; at += sizeof pair / 2) {
			memcpy(pair, index + at, sizeof pair);
			g_hash_table_insert(bounds, GSIZE_TO_POINTER(segment.p_vaddr + pair[0]),
					    GSIZE_TO_POINTER(segment.p_vaddr + pair[2]));
		}
	}
	return bounds;
}

GArray *weft_elf_read_methods(Elf *elf)
{
	const size_t longest_name = 64;
	GArray *methods = g_array_new(FALSE, FALSE, sizeof(struct weft_function_symbol));
	g_autoptr(GArray) relocations = read_relocations(elf);
	g_autoptr(GHashTable) bounds = read_function_bounds(elf);

	for (guint i = 1; i < relocations->len; i++) {
		const GElf_Rela *name = &g_array_index(relocations, struct relocation, i - 1).entry;
		const GElf_Rela *code = &g_array_index(relocations, struct relocation, i).entry;
		struct weft_function_symbol method = {
			{code->r_addend, GPOINTER_TO_SIZE(g_hash_table_lookup(
						 bounds, GSIZE_TO_POINTER(code->r_addend)))},
			(const char *)weft_elf_bytes_at(elf, name->r_addend, longest_name)};

		if (code->r_offset == name->r_offset + sizeof(uint64_t) && method.range.end &&
		    method.name && memchr(method.name, 0, longest_name))
			g_array_append_val(methods, method);
	}
	return methods;
}

const uint8_t *weft_elf_bytes_at(Elf *elf, uint64_t address, size_t size)
{
	size_t file_size = 0;
	const uint8_t *file = (const uint8_t *)elf_rawfile(elf, &file_size);
	GElf_Phdr segment;

	for (int i = 0; file && gelf_getphdr(elf, i, &segment); i++) {
		uint64_t offset = address - segment.p_vaddr;

		if (segment.p_type == PT_LOAD && segment.p_offset <= file_size &&
		    segment.p_filesz <= file_size - segment.p_offset && offset < segment.p_filesz &&
		    size <= segment.p_filesz - offset)
			return file + segment.p_offset + offset;
	}
	return NULL;
}
