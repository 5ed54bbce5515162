#include "recorder/maps.h"

#include "journal/fields.h"

#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define DELETED " (deleted)"

struct row {
	uint64_t start;
	uint64_t end;
	uint64_t offset;
	uint64_t inode;
	bool readable;
	char *path;
};

/* Not strtoull(), which newer headers redirect to a symbol that older systems lack. */
static uint64_t take_number(char **text, unsigned base)
{
	static const char digits[] = "0123456789abcdef";
	uint64_t value = 0;

	for (const char *digit; (digit = memchr(digits, **text, base)); ++*text)
		value = value * base + (uint64_t)(digit - digits);
	*text += strspn(*text, " -");
	return value;
}

static char *skip_word(char *text)
{
	text += strcspn(text, " ");
	return text + strspn(text, " ");
}

/* START-END PERMISSIONS OFFSET DEVICE INODE PATH */
static struct row parse_row(char *line)
{
	struct row row;

	row.start = take_number(&line, 16);
	row.readable = line[strcspn(line, " ") + 1] == 'r';
	row.end = take_number(&line, 16);
	line = skip_word(line);
	row.offset = take_number(&line, 16);
	line = skip_word(line);
	row.inode = take_number(&line, 10);
	row.path = line;
	return row;
}

static void read_build_id(const Elf64_Phdr *segment, struct weft_module_definition *module)
{
	const char *notes = (const char *)(module->load_bias + segment->p_vaddr);
	uint64_t mask = segment->p_align == 8 ? 7 : 3;

	for (uint64_t at = 0; at + sizeof(Elf64_Nhdr) <= segment->p_filesz;) {
		const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + at);
		uint64_t content = (at + sizeof *note + note->n_namesz + mask) & ~mask;

		if (content + note->n_descsz > segment->p_filesz)
			return;
		if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
		    memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0 &&
		    note->n_descsz <= WEFT_MAX_BUILD_ID) {
			module->build_id_size = note->n_descsz;
			memcpy(module->build_id, notes + content, note->n_descsz);
		}
		at = (content + note->n_descsz + mask) & ~mask;
	}
}

/* The loaded segment that holds this place in the file, or NULL. */
static const Elf64_Phdr *find_segment(const Elf64_Phdr *segments, unsigned count, uint64_t offset)
{
	for (unsigned i = 0; i < count; i++)
		if (segments[i].p_type == PT_LOAD &&
		    offset - segments[i].p_offset < segments[i].p_filesz)
			return &segments[i];
	return NULL;
}

/* `first` maps the start of the file, and `offset` is where in the file `address` lies. */
static bool read_module(const struct row *first, uint64_t address, uint64_t offset,
			struct weft_module_definition *module)
{
	const Elf64_Ehdr *header = (const Elf64_Ehdr *)first->start;

	if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
	    header->e_phoff + header->e_phnum * sizeof(Elf64_Phdr) > first->end - first->start)
		return false;

	const Elf64_Phdr *segments = (const Elf64_Phdr *)(first->start + header->e_phoff);
	const Elf64_Phdr *code = find_segment(segments, header->e_phnum, offset);

	if (!code)
		return false;
	module->load_bias = address - (code->p_vaddr + offset - code->p_offset);
	for (unsigned i = 0; i < header->e_phnum; i++)
		if (segments[i].p_type == PT_NOTE &&
		    find_segment(segments, header->e_phnum, segments[i].p_offset))
			read_build_id(&segments[i], module);
	return true;
}

static const char *plain_path(char *path)
{
	size_t length = strlen(path), suffix = strlen(DELETED);

	if (length > suffix && strcmp(path + length - suffix, DELETED) == 0)
		path[length - suffix] = '\0';
	return path;
}

bool weft_maps_find(uint64_t address, struct weft_mapping *mapping)
{
	static char line[PATH_MAX + 128];
	static struct weft_fields lines;
	struct row first = {0}, row = {0};

	if (!weft_fields_open(&lines, "/proc/self/maps", '\n'))
		return false;
	while (row.end <= address && weft_fields_next(&lines, line, sizeof line)) {
		row = parse_row(line);
		if (row.inode && row.offset == 0 && row.readable)
			first = row;
	}
	weft_fields_close(&lines);
	if (address < row.start || address >= row.end)
		return false;
	*mapping = (struct weft_mapping){.start = row.start, .end = row.end};
	if (row.inode && row.inode == first.inode &&
	    read_module(&first, address, address - row.start + row.offset, &mapping->module))
		mapping->path = plain_path(row.path);
	return true;
}
