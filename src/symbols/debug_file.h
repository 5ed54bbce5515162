/* Opens ELF files and finds their separate debug files. libdwfl's search is not used, as it may ask
 * a debuginfod server. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

/* A mapped file. It holds no descriptor. */
struct weft_elf_file {
	Elf *elf;
	char *build_id; /* in hexadecimal, or empty */
	int64_t written_ns;
	Dwarf *dwarf; /* NULL if it has none */
};

/* Returns false, with `file` zeroed, unless `path` is a regular file in ELF. */
bool weft_elf_file_open(struct weft_elf_file *file, const char *path);

/* Opens the debug file of `binary`, which came from `path`, if one is installed and matches. */
bool weft_elf_file_open_debug(struct weft_elf_file *file, const struct weft_elf_file *binary,
			      const char *path);

void weft_elf_file_close(struct weft_elf_file *file);
