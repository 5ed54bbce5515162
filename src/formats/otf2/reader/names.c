/* Turns regions, source locations, attributes, metrics and files into Weft's definitions. */
#include "formats/otf2/reader/trace.h"

#include "formats/kit/mpi_names.h"

#include <inttypes.h>
#include <string.h>

static uint32_t add_site(struct weft_builder *builder, struct weft_site site, const char *function,
			 const char *file)
{
	site.function = weft_builder_text(builder, function);
	site.file = weft_builder_text(builder, file);
	return weft_builder_intern(builder, WEFT_SITES, &site);
}

static void add_region(struct weft_otf2_trace *trace, struct weft_otf2_region *row)
{
	struct weft_builder *builder = trace->builder;
	g_autofree char *name = trace->is_eztraces || trace->is_taus
					? weft_mpi_name_as_in_c(row->name)
					: g_strdup(row->name);
	/* TAU gives that paradigm to any name with "mpi" in it, also that of a source file. */
	bool is_mpi =
		(row->paradigm == OTF2_PARADIGM_MPI && !trace->is_taus) || weft_mpi_is_call(name);
	struct weft_otf2_note note = {is_mpi ? WEFT_PARADIGM_MPI : WEFT_PARADIGM_USER, WEFT_NONE,
				      NULL};

	if (trace->is_wefts)
		weft_otf2_note_parse(row->description, &note);
	row->is_mpi = note.kind == WEFT_PARADIGM_MPI;
	row->only_completes = weft_mpi_only_completes(name);
	row->region =
		weft_builder_intern(builder, WEFT_REGIONS,
				    &(struct weft_region){weft_builder_text(builder, name),
							  weft_builder_text(builder, note.text),
							  note.kind % WEFT_PARADIGMS, note.colour});

	struct weft_place place = {row->region, WEFT_NONE};

	/* The source of an MPI function would be the tracer's wrapper. */
	if (!is_mpi && row->file[0] && row->line > 0 && row->line != OTF2_UNDEFINED_UINT32)
		place.site = add_site(builder,
				      (struct weft_site){.module = WEFT_NONE, .line = row->line},
				      NULL, row->file);
	row->place = weft_builder_intern(builder, WEFT_PLACES, &place);
}

/* The text is the address, the length of the build id or -1 for no module, that id, and a path. */
static void locate_code(struct weft_builder *builder, struct weft_site *site, const char *code)
{
	int64_t numbers[2];
	const char *rest = code ? weft_otf2_numbers_parse(code, numbers, 2) : NULL;

	if (!rest)
		return;
	site->address = numbers[0];
	if ((uint64_t)numbers[1] > strlen(rest))
		return;

	g_autofree char *build_id = g_strndup(rest, numbers[1]);

	site->module = weft_builder_intern(
		builder, WEFT_MODULES,
		&(struct weft_module){weft_builder_text(builder, rest + numbers[1]),
				      weft_builder_text(builder, build_id)});
}

static void add_sources(struct weft_otf2_trace *trace)
{
	WEFT_OTF2_EACH(struct weft_otf2_context, context, trace, WEFT_OTF2_CONTEXTS) {
		struct weft_otf2_source *source =
			weft_otf2_find(trace, WEFT_OTF2_SOURCES, context->source);

		if (source && !source->context)
			source->context = context;
	}
	WEFT_OTF2_EACH(struct weft_otf2_source, source, trace, WEFT_OTF2_SOURCES) {
		struct weft_site site = {.module = WEFT_NONE, .line = source->line};
		const struct weft_otf2_region *function = NULL;

		if (source->context) {
			function =
				weft_otf2_find(trace, WEFT_OTF2_REGIONS, source->context->region);
			locate_code(trace->builder, &site, source->context->code);
		}
		source->site = add_site(trace->builder, site, function ? function->name : NULL,
					source->file);
	}
}

static enum weft_value_type value_type_of(OTF2_Type type)
{
	if (type >= OTF2_TYPE_UINT8 && type <= OTF2_TYPE_UINT64)
		return WEFT_VALUE_UNSIGNED;
	if (type >= OTF2_TYPE_INT8 && type <= OTF2_TYPE_INT64)
		return WEFT_VALUE_INTEGER;
	return type == OTF2_TYPE_FLOAT || type == OTF2_TYPE_DOUBLE ? WEFT_VALUE_REAL
								   : WEFT_VALUE_TEXT;
}

static void add_key(struct weft_otf2_trace *trace, struct weft_otf2_key *row)
{
	/* Values stay as they were recorded, so their scale goes into the unit. */
	g_autofree char *unit = row->exponent
					? g_strchomp(g_strdup_printf("%u^%" PRId64 " %s", row->base,
								     row->exponent, row->unit))
					: g_strdup(strcmp(row->unit, "#") == 0 ? "" : row->unit);
	struct weft_otf2_note note = {WEFT_VALUE_TYPES, WEFT_NONE, unit};

	row->key = WEFT_NONE;
	row->value_type = value_type_of(row->type);
	if (trace->is_wefts && !weft_otf2_note_parse(row->description, &note))
		for (row->mark = 0; row->mark < WEFT_OTF2_MARKS; row->mark++)
			if (strcmp(row->name, weft_otf2_mark_name(row->mark)) == 0)
				return;

	bool is_member = note.kind == WEFT_VALUE_MEMBER && row->value_type == WEFT_VALUE_UNSIGNED;

	row->key = weft_builder_intern(
		trace->builder, WEFT_KEYS,
		&(struct weft_key){weft_builder_text(trace->builder, row->name),
				   weft_builder_text(trace->builder, note.text),
				   is_member ? WEFT_VALUE_MEMBER : row->value_type, note.colour});
}

void weft_otf2_names_resolve(struct weft_otf2_trace *trace)
{
	WEFT_OTF2_EACH(struct weft_otf2_region, region, trace, WEFT_OTF2_REGIONS) {
		if (trace->is_wefts)
			break;
		trace->is_eztraces |= strcmp(region->name, "EZTrace finalize") == 0;
		trace->is_taus |= g_str_has_prefix(region->name, ".TAU application");
	}
	WEFT_OTF2_EACH(struct weft_otf2_region, region, trace, WEFT_OTF2_REGIONS) {
		/* Weft's regions without a description only name the functions of call sites. */
		region->region = region->place = WEFT_NONE;
		if (!trace->is_wefts || region->description[0])
			add_region(trace, region);
	}
	for (int op = 0; op < WEFT_OTF2_OPERATIONS; op++)
		trace->patterns[op] = weft_mpi_pattern(weft_otf2_operations[op]);
	add_sources(trace);
	for (enum weft_otf2_table table = WEFT_OTF2_ATTRIBUTES; table <= WEFT_OTF2_METRIC_MEMBERS;
	     table++) {
		WEFT_OTF2_EACH(struct weft_otf2_key, key, trace, table)
			add_key(trace, key);
	}
	WEFT_OTF2_EACH(struct weft_otf2_handle, file, trace, WEFT_OTF2_FILES)
		file->path = weft_builder_text(trace->builder, file->name);
	WEFT_OTF2_EACH(struct weft_otf2_handle, handle, trace, WEFT_OTF2_HANDLES) {
		const struct weft_otf2_handle *file =
			weft_otf2_find(trace, WEFT_OTF2_FILES, handle->owner);

		handle->path = file ? file->path : weft_builder_text(trace->builder, handle->name);
	}
}
