#include "symbols/fortran.h"

#include <glib/gstdio.h>
#include <string.h>

struct statement {
	uint32_t first, last; /* lines, from 1 */
	GString *text;        /* in lower case, without blanks or comments */
};

/* NULL unless the file is as it was when the binary was made. */
static char **read_lines(const struct weft_module *module, uint64_t address, const char *file)
{
	const char *folder = weft_dwarf_folder(module->dwarf, address);
	g_autofree char *path = g_path_is_absolute(file) || !folder
					? g_strdup(file)
					: g_build_filename(folder, file, NULL);
	g_autofree char *text = NULL;
	GStatBuf facts;

	if (g_stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) ||
	    facts.st_mtim.tv_sec * 1000000000 + facts.st_mtim.tv_nsec > module->file.written_ns ||
	    !g_file_get_contents(path, &text, NULL, NULL))
		return NULL;
	return g_strsplit(text, "\n", -1);
}

static bool is_fixed_form(const char *file)
{
	return g_regex_match_simple("[.](f|for|ftn|f77)$", file, G_REGEX_CASELESS, 0);
}

static bool is_comment(const char *line, bool fixed)
{
	return strchr("!#", line[strspn(line, " \t\r")]) || (fixed && strchr("cC*", line[0]));
}

static bool continues_fixed(const char *line)
{
	return strspn(line, " ") == 5 && line[5] != '0';
}

/* Reads the statement that follows `statement`, in its place. */
static bool next_statement(char **lines, bool fixed, struct statement *statement)
{
	bool continued = true;

	g_string_truncate(statement->text, 0);
	statement->first = 0;
	for (uint32_t i = statement->last; lines[i]; i++) {
		const char *line = lines[i];

		if (is_comment(line, fixed))
			continue;
		if (statement->first && !(fixed ? continues_fixed(line) : continued))
			break;
		statement->first = statement->first ? statement->first : i + 1;
		statement->last = i + 1;
		for (line += fixed && continues_fixed(line) ? 6 : 0; *line && *line != '!';
		     line++) {
			if (g_ascii_isspace(*line))
				continue;
			continued = *line == '&';
			if (!continued)
				g_string_append_c(statement->text, g_ascii_tolower(*line));
		}
	}
	return statement->first > 0;
}

static bool calls(const struct statement *statement, const char *callee)
{
	g_autofree char *name = g_ascii_strdown(
		callee, (gssize)strlen(callee) - (g_str_has_suffix(callee, "_c") ? 2 : 0));

	for (const char *at = statement->text->str; (at = strstr(at, name)); at++)
		if (strchr("(;", at[strlen(name)]))
			return true;
	return false;
}

/* `interfaces` counts the interface blocks that are open, whose procedures are others. */
static bool ends_procedure(const struct statement *statement, int *interfaces)
{
	const char *text = statement->text->str;

	*interfaces += g_regex_match_simple("^(abstract)?interface[a-z0-9_]*$", text, 0, 0);
	*interfaces -= g_str_has_prefix(text, "endinterface");
	return *interfaces <= 0 &&
	       g_regex_match_simple(
		       "^[0-9]*(contains|end((program|subroutine|function|procedure)[a-z0-9_]*)?)$",
		       text, 0, 0);
}

/* Where the code lies between that of two lines with no other code between them, its calls are
 * those of the source between these lines, in their order. */
static uint32_t choose_line(struct weft_module *module, uint64_t address, const char *file,
			    const GArray *candidates)
{
	struct weft_line_run run = weft_dwarf_line_run(module->dwarf, address);
	struct weft_call_target own = {0};
	const uint32_t *lines = (const void *)candidates->data;
	guint first = 0, count = 0, calls = 0, position = 0;

	if (run.line_before >= run.line_after ||
	    weft_dwarf_has_lines(module->dwarf, address, file, run.line_before + 1,
				 run.line_after - 1) ||
	    !weft_code_call_target(module->file.elf, module->imports, address + 1, &own) ||
	    !own.name)
		return 0;
	for (guint i = 0; i < candidates->len; i++) {
		first += lines[i] <= run.line_before;
		count += lines[i] > run.line_before && lines[i] < run.line_after;
	}
	for (uint64_t end = run.start + 1; end <= run.end; end++) {
		struct weft_call_target target = {0};

		if (weft_code_call_target(module->file.elf, module->imports, end, &target) &&
		    g_strcmp0(target.name, own.name) == 0) {
			calls++;
			position += end <= address;
		}
	}
	return calls == count ? lines[first + position] : 0;
}

/* The call's line; or 0 if it is in doubt. A call that has no line has no code on its line either.
 */
static uint32_t find_line(struct weft_module *module, uint64_t address, const char *callee,
			  const struct weft_source *source, char **lines, uint32_t opening)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct statement statement = {.text = text};
	bool fixed = is_fixed_form(source->file), within = true, may_call = false;
	g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	int interfaces = 0;

	/* An included file has no opening line. */
	opening = MIN(opening, source->line);
	while ((within || statement.last < source->line) &&
	       next_statement(lines, fixed, &statement)) {
		if (statement.first <= source->line && source->line <= statement.last) {
			if (calls(&statement, callee))
				return source->line;
			may_call = source->line != opening &&
				   !g_regex_match_simple(
					   "^[0-9]*(end|else|do|select|case|block|if.*then$)",
					   text->str, 0, 0);
		}
		if (statement.last < opening || !within)
			continue;
		within = !ends_procedure(&statement, &interfaces);
		if (calls(&statement, callee) &&
		    !weft_dwarf_has_lines(module->dwarf, address, source->file, statement.first,
					  statement.last))
			g_array_append_val(candidates, statement.first);
	}
	/* A macro may hide the name. */
	if (candidates->len == 0)
		return may_call ? source->line : 0;
	return candidates->len == 1 ? g_array_index(candidates, uint32_t, 0)
				    : choose_line(module, address, source->file, candidates);
}

void weft_fortran_mend_line(struct weft_module *module, uint64_t return_address, const char *callee,
			    struct weft_source *source)
{
	uint64_t address = return_address - 1;
	uint32_t opening = weft_dwarf_first_line(module->dwarf, address);
	g_auto(GStrv) lines = read_lines(module, address, source->file);

	if (lines)
		source->line = find_line(module, address, callee, source, lines, opening);
	else if (source->line == opening)
		source->line = 0;
	if (!source->line)
		source->file = NULL;
}
