#include "formats/journal/places.h"

#include "journal/events.h"
#include "symbols/symbols.h"

enum {
	PROGRAM_MODULE = 1
};

struct weft_places {
	struct weft_builder *builder;
	GMutex lock; /* over the rest */
	struct weft_symbols *symbols;
	GHashTable *sites; /* every rank asks for the same ones */
};

struct weft_places *weft_places_new(struct weft_builder *builder)
{
	struct weft_places *places = g_new0(struct weft_places, 1);

	places->builder = builder;
	places->symbols = weft_symbols_new();
	places->sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_mutex_init(&places->lock);
	return places;
}

void weft_places_free(struct weft_places *places)
{
	weft_symbols_free(places->symbols);
	g_hash_table_unref(places->sites);
	g_mutex_clear(&places->lock);
	g_free(places);
}

struct binary {
	struct weft_binary facts;
	char build_id[2 * WEFT_MAX_BUILD_ID + 1];
};

static const struct weft_binary *describe(const struct weft_journal *journal, uint64_t id,
					  struct binary *binary)
{
	static const char digits[] = "0123456789abcdef";
	const struct weft_module_definition *module = weft_journal_defined(journal->modules, id);

	if (!module)
		return NULL;
	*binary = (struct binary){.facts = {.path = weft_definition_text(module),
					    .build_id = binary->build_id,
					    .started_ns = journal->process->start.realtime_ns}};
	for (size_t i = 0; i < MIN(module->build_id_size, WEFT_MAX_BUILD_ID); i++) {
		binary->build_id[2 * i] = digits[module->build_id[i] >> 4];
		binary->build_id[2 * i + 1] = digits[module->build_id[i] & 15];
	}
	return &binary->facts;
}

/* WEFT_NONE for a call that a binding made for itself. */
static uint32_t resolve(struct weft_places *places, const struct weft_binary *module,
			const struct weft_binary *program, uint64_t address, const char *callee)
{
	struct weft_builder *builder = places->builder;
	struct weft_site site = {.address = (int64_t)address, .module = WEFT_NONE};

	if (module) {
		struct weft_source source =
			weft_symbols_find(places->symbols, module, program, address, callee);

		if (source.is_helper)
			return WEFT_NONE;

		struct weft_module row = {weft_builder_text(builder, module->path),
					  weft_builder_text(builder, module->build_id)};

		site.module = weft_builder_intern(builder, WEFT_MODULES, &row);
		site.function = weft_builder_text(builder, source.function);
		site.file = weft_builder_text(builder, source.file);
		site.line = source.line;
	}
	return weft_builder_intern(builder, WEFT_SITES, &site);
}

static uint32_t find_site(struct weft_places *places, const struct weft_journal *journal,
			  uint64_t site, const char *callee)
{
	struct binary storage[2];
	const struct weft_binary *module = describe(journal, site >> WEFT_SITE_BITS, &storage[0]);
	const struct weft_binary *program = describe(journal, PROGRAM_MODULE, &storage[1]);
	uint64_t address = site & ((UINT64_C(1) << WEFT_SITE_BITS) - 1);
	char *key = g_strdup_printf("%" G_GINT64_MODIFIER "x %s %s %s\n%s", address, callee,
				    module ? module->build_id : "", module ? module->path : "",
				    program ? program->path : "");
	void *known;

	g_mutex_lock(&places->lock);

	uint32_t index = g_hash_table_lookup_extended(places->sites, key, NULL, &known)
				 ? GPOINTER_TO_UINT(known)
				 : resolve(places, module, program, address, callee);

	g_hash_table_insert(places->sites, key, GUINT_TO_POINTER(index));
	g_mutex_unlock(&places->lock);
	return index;
}

uint32_t weft_places_find(struct weft_places *places, const struct weft_journal *journal,
			  const char *name, enum weft_paradigm paradigm, uint64_t site)
{
	struct weft_place place = {.site = WEFT_NONE};

	if (site != 0) {
		place.site = find_site(places, journal, site,
				       paradigm == WEFT_PARADIGM_USER ? "weft_enter" : name);
		if (place.site == WEFT_NONE)
			return WEFT_NONE;
	}
	place.region = weft_builder_intern(
		places->builder, WEFT_REGIONS,
		&(struct weft_region){.name = weft_builder_text(places->builder, name),
				      .paradigm = paradigm,
				      .colour = WEFT_NONE});
	return weft_builder_intern(places->builder, WEFT_PLACES, &place);
}
