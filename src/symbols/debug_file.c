#include "symbols/debug_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

static char *read_build_id(Elf *elf)
{
	const void *bytes = NULL;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
	GString *text = g_string_new("");

	for (ssize_t i = 0; i < size; i++)
		g_string_append_printf(text, "%02x", ((const uint8_t *)bytes)[i]);
	return g_string_free(text, FALSE);
}

bool weft_elf_file_open(struct weft_elf_file *file, const char *path)
{
	struct stat status;

	*file = (struct weft_elf_file){0};
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return false;
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return false;

	elf_version(EV_CURRENT);
	file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
	if (elf_kind(file->elf) == ELF_K_ELF) {
		file->build_id = read_build_id(file->elf);
		file->written_ns =
			status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
		/* libdw learns from the descriptor where to look for .dwo and dwz files. */
		file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
		elf_cntl(file->elf, ELF_C_FDREAD);
	} else {
		weft_elf_file_close(file);
	}
	close(descriptor);
	return file->elf != NULL;
}

void weft_elf_file_close(struct weft_elf_file *file)
{
	dwarf_end(file->dwarf);
	elf_end(file->elf);
	g_free(file->build_id);
	memset(file, 0, sizeof(*file));
}

static bool belongs_to(const struct weft_elf_file *file, const struct weft_elf_file *binary,
		       uint32_t checksum)
{
	if (*binary->build_id)
		return strcmp(file->build_id, binary->build_id) == 0;

	size_t size = 0;
	const char *bytes = elf_rawfile(file->elf, &size);

	return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

bool weft_elf_file_open_debug(struct weft_elf_file *file, const struct weft_elf_file *binary,
			      const char *path)
{
	g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
	GElf_Word checksum = 0;
	const char *link = dwelf_elf_gnu_debuglink(binary->elf, &checksum);

	if (*binary->build_id)
		g_ptr_array_add(places, g_strdup_printf(DEBUG_ROOT "/.build-id/%.2s/%s.debug",
							binary->build_id, binary->build_id + 2));
	if (link) {
		g_autofree char *folder = g_path_get_dirname(path);

		g_ptr_array_add(places, g_build_filename(folder, link, NULL));
		g_ptr_array_add(places, g_build_filename(folder, ".debug", link, NULL));
		g_ptr_array_add(places, g_build_filename(DEBUG_ROOT, folder, link, NULL));
	}
	for (guint i = 0; i < places->len; i++) {
		if (!weft_elf_file_open(file, places->pdata[i]))
			continue;
		if (file->dwarf && belongs_to(file, binary, checksum))
			return true;
		weft_elf_file_close(file);
	}
	return false;
}
