#include "recorder/modules.h"

#include "journal/events.h"
#include "journal/hash.h"
#include "recorder/define.h"
#include "recorder/journal.h"
#include "recorder/maps.h"
#include "recorder/process.h"

#include <string.h>
#include <sys/auxv.h>

enum {
	MAX_RANGES = 16384 /* of those that hold a call site; any more stay raw addresses */
};

/* Only `loaded` changes once a range is counted, so readers need no lock. */
struct range {
	uint64_t start;
	uint64_t size;
	uint64_t load_bias;
	uint64_t fingerprint;
	uint32_t module;
	atomic_bool loaded;
};

static struct range ranges[MAX_RANGES];
static _Atomic uint32_t range_count;
static uint32_t module_count;

static bool holds(const struct range *range, uint64_t address)
{
	return range->loaded && address - range->start < range->size;
}

static const struct range *find(uint64_t address)
{
	for (uint32_t i = range_count; i-- > 0;)
		if (holds(&ranges[i], address))
			return &ranges[i];
	return NULL;
}

static uint64_t fingerprint_of(const struct weft_mapping *mapping)
{
	if (!mapping->path)
		return 0;
	return weft_hash(weft_hash(WEFT_HASH_START, mapping->path, strlen(mapping->path)),
			 &mapping->module, sizeof mapping->module);
}

static const struct range *discover(uint64_t address)
{
	struct weft_mapping mapping;

	if (range_count == MAX_RANGES || !weft_journal_is_open() ||
	    !weft_maps_find(address, &mapping))
		return NULL;

	uint64_t fingerprint = fingerprint_of(&mapping), size = mapping.end - mapping.start;
	struct range *range;

	for (range = ranges; range < ranges + range_count; range++) {
		if (range->fingerprint == fingerprint && range->start == mapping.start &&
		    range->size == size) {
			range->loaded = true;
			return range;
		}
	}
	*range = (struct range){.start = mapping.start, .size = size, .fingerprint = fingerprint};
	if (mapping.path) {
		mapping.module.id = module_count + 1;
		if (!weft_define_locked(WEFT_DEFINE_MODULE, &mapping.module, sizeof mapping.module,
					mapping.path))
			return NULL;
		range->module = ++module_count;
		range->load_bias = mapping.module.load_bias;
	}
	range->loaded = true;
	range_count++;
	return range;
}

static const struct range *find_or_discover(uint64_t address)
{
	const struct range *range = find(address);

	if (range)
		return range;

	struct weft_guard guard = weft_process_lock();

	range = find(address);
	if (!range)
		range = discover(address);
	weft_process_unlock(guard);
	return range;
}

uint64_t weft_modules_locate(uint64_t address, uint32_t *hint)
{
	const struct range *range = &ranges[*hint];
	uint64_t call = address - 1; /* the return address itself may lie past the code */

	if (!holds(range, call)) {
		range = address ? find_or_discover(call) : NULL;
		if (!range)
			return address & (((uint64_t)1 << WEFT_SITE_BITS) - 1);
		*hint = (uint32_t)(range - ranges);
	}
	return (uint64_t)range->module << WEFT_SITE_BITS | (address - range->load_bias);
}

void weft_modules_define_program(void)
{
	if (!range_count)
		discover(getauxval(AT_ENTRY));
}

void weft_modules_doubt(void)
{
	for (uint32_t i = 0; i < range_count; i++)
		ranges[i].loaded = false;
}

void weft_modules_forget(void)
{
	weft_modules_doubt();
	range_count = 0;
	module_count = 0;
}
