#include "formats/registry.h"

#include "formats/chrome/chrome.h"
#include "formats/clog2/clog2.h"
#include "formats/litl/litl.h"
#include "formats/native.h"
#include "formats/otf2/format.h"
#include "formats/paje/paje.h"
#include "formats/paraver/paraver.h"

#include <string.h>

/* Those with the surest signs come first. */
static const struct weft_file_format *const formats[] = {
	&weft_native_format, &weft_otf2_format,    &weft_clog2_format, &weft_litl_format,
	&weft_chrome_format, &weft_paraver_format, &weft_paje_format,
};

#define SIGN(text) text, sizeof(text) - 1

static const struct {
	size_t offset;
	const char *bytes;
	size_t size;
	const char *what, *remedy;
} refusals[] = {
	{2, SIGN("SLOG 2"), "an SLOG-2 file", "open the .clog2 file that it was made from"},
	{257, SIGN("ustar"), "a tar archive", "unpack it, and open the trace inside"},
	{0, SIGN("PK\3\4"), "a zip archive", "unpack it, and open the trace inside"},
	{0, SIGN("BZh"), "compressed with bzip2", "run bunzip2 on it"},
	{0, SIGN("\3757zXZ"), "compressed with xz", "run unxz on it"},
	{0, SIGN("\x28\xb5\x2f\xfd"), "compressed with zstd", "run unzstd on it"},
	{0, SIGN("\xff\xfe"), "text in UTF-16", "save it as UTF-8"},
	{0, SIGN("\xfe\xff"), "text in UTF-16", "save it as UTF-8"},
	{0, SIGN("\177ELF"), "a program", "run it under `weft record` to make a trace"},
	{0, SIGN("\xc1\x1f\xfc\xc1"), "a CTF stream", "print it with babeltrace2"},
	{0, SIGN("PERFILE2"), "a recording by perf", "read it with `perf report`"},
	{8, SIGN("#PARSEC BINARY PROFILE"), "a profile by PaRSEC",
	 "turn it into Pajé with PaRSEC's dbp2paje"},
	{0, SIGN("Container, 0, 0, "), "the output of pj_dump",
	 "open the Pajé file that it was made from"},
};

static const struct weft_file_format *refuse(const struct weft_input *input, const char *what,
					     const char *remedy, GError **error)
{
	weft_fail(error, "%s is %s, which Weft does not read; %s", input->path, what, remedy);
	return NULL;
}

/* It lists a file for each rank, in a folder beside it. */
static bool is_simgrid_replay(const struct weft_input *input)
{
	g_autofree char *line = g_strndup(input->head, strcspn(input->head, "\r\n"));
	/* Not GLib's patterns, which abort on what is not UTF-8. */
	const char *folder = strstr(line, "_files/");

	return folder && strstr(folder, "rank-") && g_str_has_suffix(line, ".txt");
}

const struct weft_file_format *weft_format_recognise(const struct weft_input *input, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
		if (input->head_size >= refusals[i].offset + refusals[i].size &&
		    memcmp(input->head + refusals[i].offset, refusals[i].bytes, refusals[i].size) ==
			    0)
			return refuse(input, refusals[i].what, refusals[i].remedy, error);
	for (size_t i = 0; input->head_size > 0 && i < G_N_ELEMENTS(formats); i++)
		if (formats[i]->recognise(input))
			return formats[i];
	if (is_simgrid_replay(input))
		return refuse(input, "a time-independent trace by SimGrid",
			      "run `smpirun -trace` for one in Pajé", error);
	weft_fail(error, "%s is %s", input->path,
		  input->head_size ? "not a trace that Weft knows" : "empty");
	return NULL;
}

const struct weft_file_format *weft_format_for_name(const char *path, GError **error)
{
	g_autofree char *name = g_ascii_strdown(path, -1);
	g_autoptr(GString) endings = g_string_new(NULL);
	bool gzipped = g_str_has_suffix(path, ".gz");

	name[strlen(name) - (gzipped ? strlen(".gz") : 0)] = '\0';
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		const struct weft_file_format *format = formats[i];

		if (!format->write)
			continue;
		g_string_append_printf(endings, "%s%s", endings->len ? ", " : "", format->ending);
		if (!g_str_has_suffix(name, format->ending))
			continue;
		if (!gzipped || !format->has_many_files)
			return format;
		g_set_error(error, WEFT_ERROR, WEFT_ERROR_USAGE,
			    "%s: a trace of many files cannot be gzipped", path);
		return NULL;
	}
	g_set_error(error, WEFT_ERROR, WEFT_ERROR_USAGE, "%s: the name must end in one of %s", path,
		    endings->str);
	return NULL;
}
