#include "symbols/tables.h"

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

GHashTable *weft_elf_read_imports(Elf *elf)
{
	GHashTable *imports = g_hash_table_new(NULL, NULL);
	GElf_Shdr header;
	GElf_Rela relocation;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
			continue;
		Elf_Data *table = elf_getdata(section, NULL);

		for (int i = 0; gelf_getrela(table, i, &relocation); i++)
			if (GELF_R_TYPE(relocation.r_info) == R_X86_64_JUMP_SLOT ||
			    GELF_R_TYPE(relocation.r_info) == R_X86_64_GLOB_DAT)
				g_hash_table_insert(
					imports, GSIZE_TO_POINTER(relocation.r_offset),
					(void *)symbol_name(elf, header.sh_link,
							    GELF_R_SYM(relocation.r_info)));
	}
	return imports;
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
