/* Strings, keys, regions and call sites. */
#include "formats/otf2/writer/writer.h"

#include <inttypes.h>
#include <string.h>

OTF2_StringRef weft_otf2_put_string(struct weft_otf2_writer *writer, const char *text)
{
	void *known;

	if (g_hash_table_lookup_extended(writer->strings, text, NULL, &known))
		return GPOINTER_TO_UINT(known);

	OTF2_StringRef id = g_hash_table_size(writer->strings);
	g_autofree char *shortened = NULL;

	g_hash_table_insert(writer->strings, g_strdup(text), GUINT_TO_POINTER(id));
	if (strlen(text) > writer->longest_text) {
		shortened = g_strndup(
			text, g_utf8_find_prev_char(text, text + writer->longest_text) - text);
		writer->losses[WEFT_OTF2_LONG_TEXTS]++;
	}
	OTF2_GlobalDefWriter_WriteString(writer->definitions, id, shortened ? shortened : text);
	return id;
}

static OTF2_StringRef put_note(struct weft_otf2_writer *writer, uint32_t kind, uint32_t colour,
			       weft_text text)
{
	g_autofree char *note = weft_otf2_note_print(
		(struct weft_otf2_note){kind, colour, weft_archive_text(writer->archive, text)});

	return weft_otf2_put_string(writer, note);
}

OTF2_Type weft_otf2_type_of(const struct weft_key *key)
{
	static const OTF2_Type types[WEFT_VALUE_TYPES] = {[WEFT_VALUE_INTEGER] = OTF2_TYPE_INT64,
							  [WEFT_VALUE_UNSIGNED] = OTF2_TYPE_UINT64,
							  [WEFT_VALUE_REAL] = OTF2_TYPE_DOUBLE,
							  [WEFT_VALUE_TEXT] = OTF2_TYPE_STRING,
							  [WEFT_VALUE_MEMBER] = OTF2_TYPE_UINT64};

	return types[key->value_type];
}

OTF2_AttributeRef weft_otf2_attribute_for(struct weft_otf2_writer *writer, uint32_t index)
{
	const struct weft_key *key = &writer->archive->keys[index];

	if (!writer->keys[index].attribute) {
		OTF2_GlobalDefWriter_WriteAttribute(
			writer->definitions, writer->attribute_count,
			weft_otf2_put_text(writer, key->name),
			put_note(writer, key->value_type, key->colour, key->unit),
			weft_otf2_type_of(key));
		writer->keys[index].attribute = ++writer->attribute_count;
	}
	return writer->keys[index].attribute - 1;
}

OTF2_MetricRef weft_otf2_metric_for(struct weft_otf2_writer *writer, uint32_t index)
{
	const struct weft_key *key = &writer->archive->keys[index];
	uint32_t id = writer->metric_count;

	if (!writer->keys[index].metric) {
		OTF2_GlobalDefWriter_WriteMetricMember(
			writer->definitions, id, weft_otf2_put_text(writer, key->name),
			put_note(writer, key->value_type, key->colour, key->unit),
			OTF2_METRIC_TYPE_USER, OTF2_METRIC_ABSOLUTE_NEXT, weft_otf2_type_of(key),
			OTF2_BASE_DECIMAL, 0, weft_otf2_put_text(writer, key->unit));
		OTF2_GlobalDefWriter_WriteMetricClass(writer->definitions, id, 1, &id,
						      OTF2_METRIC_ASYNCHRONOUS,
						      OTF2_RECORDER_KIND_CPU);
		writer->keys[index].metric = ++writer->metric_count;
	}
	return writer->keys[index].metric - 1;
}

static void put_region(struct weft_otf2_writer *writer, uint32_t id, OTF2_StringRef name,
		       OTF2_StringRef description, OTF2_Paradigm paradigm)
{
	OTF2_GlobalDefWriter_WriteRegion(writer->definitions, id, name, name, description,
					 OTF2_REGION_ROLE_FUNCTION, paradigm, OTF2_REGION_FLAG_NONE,
					 weft_otf2_put_string(writer, ""), 0, 0);
}

static void put_code(struct weft_otf2_writer *writer, uint32_t index)
{
	const struct weft_archive *archive = writer->archive;
	const struct weft_site *site = &archive->sites[index];
	struct weft_module module = site->module == WEFT_NONE ? (struct weft_module){0}
							      : archive->modules[site->module];
	const char *build_id = weft_archive_text(archive, module.build_id);
	g_autofree char *code =
		g_strdup_printf("%" PRId64 " %d %s%s", site->address,
				site->module == WEFT_NONE ? -1 : (int)strlen(build_id), build_id,
				weft_archive_text(archive, module.path));

	OTF2_GlobalDefWriter_WriteCallingContextProperty(
		writer->definitions, index, weft_otf2_put_string(writer, WEFT_OTF2_CODE),
		OTF2_TYPE_STRING,
		(OTF2_AttributeValue){.stringRef = weft_otf2_put_string(writer, code)});
}

/* A source location has no function, so each site is also a calling context, which has. */
static void put_sites(struct weft_otf2_writer *writer)
{
	const struct weft_archive *archive = writer->archive;
	g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);

	for (uint32_t i = 0; i < archive->counts[WEFT_SITES]; i++) {
		const struct weft_site *site = &archive->sites[i];
		void *name = GUINT_TO_POINTER(site->function);
		uint32_t next = archive->counts[WEFT_REGIONS] + g_hash_table_size(functions);

		if (!g_hash_table_contains(functions, name)) {
			put_region(writer, next, weft_otf2_put_text(writer, site->function),
				   weft_otf2_put_string(writer, ""), OTF2_PARADIGM_SAMPLING);
			g_hash_table_insert(functions, name, GUINT_TO_POINTER(next));
		}
		OTF2_GlobalDefWriter_WriteSourceCodeLocation(
			writer->definitions, i, weft_otf2_put_text(writer, site->file), site->line);
		OTF2_GlobalDefWriter_WriteCallingContext(
			writer->definitions, i,
			GPOINTER_TO_UINT(g_hash_table_lookup(functions, name)), i,
			OTF2_UNDEFINED_CALLING_CONTEXT);
		put_code(writer, i);
	}
}

void weft_otf2_put_names(struct weft_otf2_writer *writer)
{
	OTF2_StringRef empty = weft_otf2_put_string(writer, "");

	for (enum weft_otf2_mark mark = 0; mark < WEFT_OTF2_MARKS; mark++)
		OTF2_GlobalDefWriter_WriteAttribute(
			writer->definitions, mark,
			weft_otf2_put_string(writer, weft_otf2_mark_name(mark)), empty,
			OTF2_TYPE_INT64);
	OTF2_GlobalDefWriter_WriteAttribute(writer->definitions, WEFT_OTF2_SITE,
					    weft_otf2_put_string(writer, "SOURCE_CODE_LOCATION"),
					    empty, OTF2_TYPE_SOURCE_CODE_LOCATION);
	writer->attribute_count = WEFT_OTF2_SITE + 1;
	OTF2_GlobalDefWriter_WriteParameter(writer->definitions, 0,
					    weft_otf2_put_string(writer, "event"),
					    OTF2_PARAMETER_TYPE_STRING);
	for (uint32_t i = 0; i < writer->archive->counts[WEFT_REGIONS]; i++) {
		const struct weft_region *region = &writer->archive->regions[i];

		writer->region_names[i] = weft_otf2_put_text(writer, region->name);
		put_region(writer, i, writer->region_names[i],
			   put_note(writer, region->paradigm, region->colour, region->type),
			   region->paradigm == WEFT_PARADIGM_MPI ? OTF2_PARADIGM_MPI
								 : OTF2_PARADIGM_USER);
	}
	put_sites(writer);
}
