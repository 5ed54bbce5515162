#include "symbols/debug_info.h"

#include <dwarf.h>

#include "symbols/ranges.h"

/* One address range of a unit or a function. */
struct piece {
	struct weft_address_range range;
	Dwarf_Die die;
};

struct unit {
	Dwarf_Die die;
	GArray *functions; /* of pieces */
	/* The linker moves discarded functions to address 0, and their lines then overlap the real
	 * ones up to this address. */
	uint64_t discarded_end;
};

struct weft_dwarf_index {
	GArray *pieces;    /* of all units; clang writes no .debug_aranges, so that is not used */
	GHashTable *units; /* Dwarf_CU -> unit, for those that were read */
};

/* Returns the end of the entry's discarded code, or 0. */
static uint64_t add_pieces(GArray *pieces, Dwarf_Die *die)
{
	struct piece piece = {.die = *die};
	uint64_t discarded_end = 0;
	Dwarf_Addr base;

	for (ptrdiff_t next = 0;
	     (next = dwarf_ranges(die, next, &base, &piece.range.start, &piece.range.end)) > 0;) {
		if (piece.range.start == 0)
			discarded_end = MAX(discarded_end, piece.range.end);
		else if (piece.range.start < piece.range.end)
			g_array_append_val(pieces, piece);
	}
	return discarded_end;
}

static void free_unit(void *data)
{
	struct unit *unit = data;

	g_array_unref(unit->functions);
	g_free(unit);
}

struct weft_dwarf_index *weft_dwarf_index_new(Dwarf *dwarf)
{
	struct weft_dwarf_index *index = g_new(struct weft_dwarf_index, 1);
	Dwarf_Die die;

	index->pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
	index->units = g_hash_table_new_full(NULL, NULL, NULL, free_unit);
	for (Dwarf_CU *cu = NULL; dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, NULL) == 0;)
		if (die.addr)
			add_pieces(index->pieces, &die);
	weft_address_ranges_sort(index->pieces);
	return index;
}

void weft_dwarf_index_free(struct weft_dwarf_index *index)
{
	if (!index)
		return;
	g_array_unref(index->pieces);
	g_hash_table_unref(index->units);
	g_free(index);
}

static int add_function(Dwarf_Die *function, void *data)
{
	struct unit *unit = data;
	uint64_t discarded_end = add_pieces(unit->functions, function);

	unit->discarded_end = MAX(unit->discarded_end, discarded_end);
	return DWARF_CB_OK;
}

static struct unit *unit_at(struct weft_dwarf_index *index, uint64_t address)
{
	struct piece *piece = weft_address_ranges_find(index->pieces, address);

	if (!piece)
		return NULL;
	struct unit *unit = g_hash_table_lookup(index->units, piece->die.cu);
	if (unit)
		return unit;

	Dwarf_Die split = {0};

	unit = g_new0(struct unit, 1);
	unit->die = piece->die;
	unit->functions = g_array_new(FALSE, FALSE, sizeof(struct piece));
	dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
	dwarf_getfuncs(split.addr ? &split : &unit->die, add_function, unit, 0);
	weft_address_ranges_sort(unit->functions);
	g_hash_table_insert(index->units, unit->die.cu, unit);
	return unit;
}

static Dwarf_Die *function_at(struct unit *unit, uint64_t address)
{
	struct piece *piece = unit ? weft_address_ranges_find(unit->functions, address) : NULL;

	return piece ? &piece->die : NULL;
}

static const char *linkage_name(Dwarf_Die *function)
{
	Dwarf_Attribute name;

	if (dwarf_attr_integrate(function, DW_AT_linkage_name, &name) ||
	    dwarf_attr_integrate(function, DW_AT_MIPS_linkage_name, &name))
		return dwarf_formstring(&name);
	return NULL;
}

static bool is_mangled(const char *name)
{
	return name && g_str_has_prefix(name, "_Z");
}

static bool is_inner_scope(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_lexical_block ||
	       dwarf_tag(die) == DW_TAG_inlined_subroutine;
}

static bool is_cxx_binding(const char *name)
{
	return name && (g_str_has_prefix(name, "_ZN3MPI") || g_str_has_prefix(name, "_ZNK3MPI"));
}

/* These ask what kind of communicator they are given, which is no call of the program's. */
static bool is_cxx_constructor(const char *name)
{
	return is_cxx_binding(name) &&
	       g_regex_match_simple("^_ZN3MPI[0-9]+[A-Z][a-z]+commC[0-9]E", name, 0, 0);
}

/* Where a function of the namespace MPI was inlined, the call is told at the place that used it. */
struct scope {
	Dwarf_Die function;
	bool inlined;
	Dwarf_Die binding;   /* the outermost such function inside it, or zeros */
	bool in_constructor; /* one of them makes a communicator's object */
};

static struct scope scope_at(Dwarf_Die *outermost, uint64_t address)
{
	struct scope scope = {.function = *outermost};
	Dwarf_Die die = *outermost;

	for (int end = dwarf_child(&die, &die); !end;) {
		bool inside = is_inner_scope(&die) && dwarf_haspc(&die, address) > 0;

		if (inside && dwarf_tag(&die) == DW_TAG_inlined_subroutine) {
			const char *name = linkage_name(&die);

			if (!is_cxx_binding(name))
				scope = (struct scope){.function = die, .inlined = true};
			else if (!scope.binding.addr)
				scope.binding = die;
			scope.in_constructor |= is_cxx_constructor(name);
		}
		end = inside ? dwarf_child(&die, &die) : dwarf_siblingof(&die, &die);
	}
	return scope;
}

static const char *name_of(struct scope *scope, const char *symbol)
{
	/* Only a mangled name holds the class and namespace. */
	const char *linked = linkage_name(&scope->function);
	const char *plain = dwarf_diename(&scope->function);

	if (is_mangled(linked))
		return linked;
	if (scope->inlined)
		return plain;
	return is_mangled(symbol) || !plain ? symbol : plain;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

struct weft_source weft_dwarf_source_at(struct weft_dwarf_index *index, uint64_t address,
					const char *symbol)
{
	struct unit *unit = unit_at(index, address);
	Dwarf_Die *function = function_at(unit, address);
	struct scope scope = function ? scope_at(function, address) : (struct scope){0};
	struct weft_source source = {.function = function ? name_of(&scope, symbol) : symbol};

	source.is_helper = scope.in_constructor || is_cxx_constructor(source.function);
	if (!unit || address < unit->discarded_end)
		return source;

	Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
	Dwarf_Files *files;
	int line = 0;

	if (scope.binding.addr && dwarf_getsrcfiles(&unit->die, &files, NULL) == 0) {
		line = (int)number_of(&scope.binding, DW_AT_call_line);
		source.file = dwarf_filesrc(files, number_of(&scope.binding, DW_AT_call_file), NULL,
					    NULL);
	} else if (row && dwarf_lineno(row, &line) == 0) {
		source.file = dwarf_linesrc(row, NULL, NULL);
	}
	if (line <= 0)
		source.file = NULL;
	source.line = source.file ? line : 0;
	return source;
}

bool weft_dwarf_is_fortran(struct weft_dwarf_index *index, uint64_t address)
{
	struct unit *unit = unit_at(index, address);
	int language = unit ? dwarf_srclang(&unit->die) : -1;

	return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
	       language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
	       language == DW_LANG_Fortran08;
}

const char *weft_dwarf_folder(struct weft_dwarf_index *index, uint64_t address)
{
	struct unit *unit = unit_at(index, address);
	Dwarf_Attribute folder;

	return unit ? dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &folder)) : NULL;
}

static uint32_t line_of(Dwarf_Lines *rows, size_t index)
{
	int line = 0;

	dwarf_lineno(dwarf_onesrcline(rows, index), &line);
	return line;
}

static uint64_t address_of_row(Dwarf_Lines *rows, size_t index)
{
	Dwarf_Addr address = 0;

	dwarf_lineaddr(dwarf_onesrcline(rows, index), &address);
	return address;
}

struct weft_line_run weft_dwarf_line_run(struct weft_dwarf_index *index, uint64_t address)
{
	struct unit *unit = unit_at(index, address);
	Dwarf_Lines *rows;
	size_t count = 0, after = 0;

	if (unit)
		dwarf_getsrclines(&unit->die, &rows, &count);
	while (after < count && address_of_row(rows, after) <= address)
		after++;
	if (after == 0)
		return (struct weft_line_run){0};

	size_t first = after - 1;
	uint32_t line = line_of(rows, first);

	while (first > 0 && line_of(rows, first - 1) == line)
		first--;
	while (after < count && line_of(rows, after) == line)
		after++;
	if (first == 0 || after == count)
		return (struct weft_line_run){0};
	return (struct weft_line_run){address_of_row(rows, first), address_of_row(rows, after),
				      line_of(rows, first - 1), line_of(rows, after)};
}

bool weft_dwarf_has_lines(struct weft_dwarf_index *index, uint64_t address, const char *file,
			  uint32_t first, uint32_t last)
{
	struct unit *unit = unit_at(index, address);
	Dwarf_Lines *rows;
	size_t count = 0;

	if (unit)
		dwarf_getsrclines(&unit->die, &rows, &count);
	for (size_t i = 0; i < count; i++) {
		uint32_t line = line_of(rows, i);

		if (line >= first && line <= last &&
		    g_strcmp0(dwarf_linesrc(dwarf_onesrcline(rows, i), NULL, NULL), file) == 0)
			return true;
	}
	return false;
}

uint32_t weft_dwarf_first_line(struct weft_dwarf_index *index, uint64_t address)
{
	Dwarf_Die *function = function_at(unit_at(index, address), address);
	struct scope scope = function ? scope_at(function, address) : (struct scope){0};
	int declared;

	return function && dwarf_decl_line(&scope.function, &declared) == 0 ? declared : 0;
}

static uint64_t address_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Addr address;

	return dwarf_formaddr(dwarf_attr(die, name, &attribute), &address) == 0 ? address : 0;
}

/* Call sites were a GNU extension before DWARF 5, so each of their attributes has two names. */
static unsigned either(Dwarf_Die *die, unsigned standard, unsigned gnu)
{
	return dwarf_hasattr(die, standard) ? standard : gnu;
}

static bool has_flag(Dwarf_Die *die, unsigned standard, unsigned gnu)
{
	Dwarf_Attribute attribute;
	bool flag = false;

	dwarf_formflag(dwarf_attr(die, either(die, standard, gnu), &attribute), &flag);
	return flag;
}

static struct weft_call read_call(Dwarf_Die *site)
{
	struct weft_call call = {
		.address = address_of(site, DW_AT_call_pc),
		.return_address =
			address_of(site, either(site, DW_AT_call_return_pc, DW_AT_low_pc)),
		.tail = has_flag(site, DW_AT_call_tail_call, DW_AT_GNU_tail_call),
	};
	Dwarf_Attribute origin;
	Dwarf_Die target;

	if (!call.address && call.return_address)
		call.address = call.return_address - 1;
	if (dwarf_attr(site, either(site, DW_AT_call_origin, DW_AT_abstract_origin), &origin) &&
	    dwarf_formref_die(&origin, &target) && dwarf_tag(&target) == DW_TAG_subprogram) {
		const char *linked = linkage_name(&target);
		Dwarf_Addr base, start, end;

		call.target.name = linked ? linked : dwarf_diename(&target);
		if (dwarf_ranges(&target, 0, &base, &start, &end) > 0)
			call.target.address = start;
	}
	return call;
}

static void read_calls_within(Dwarf_Die *scope, GArray *calls)
{
	Dwarf_Die die;

	for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (is_inner_scope(&die)) {
			read_calls_within(&die, calls);
		} else if (dwarf_tag(&die) == DW_TAG_call_site ||
			   dwarf_tag(&die) == DW_TAG_GNU_call_site) {
			struct weft_call call = read_call(&die);

			g_array_append_val(calls, call);
		}
	}
}

bool weft_dwarf_read_calls(struct weft_dwarf_index *index, uint64_t address, GArray *calls)
{
	Dwarf_Die *function = function_at(unit_at(index, address), address);

	if (!function)
		return false;
	read_calls_within(function, calls);
	return has_flag(function, DW_AT_call_all_calls, DW_AT_GNU_all_call_sites) ||
	       has_flag(function, DW_AT_call_all_tail_calls, DW_AT_GNU_all_tail_call_sites);
}
