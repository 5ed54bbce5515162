#include "analysis/members.h"
#include "cli/listing/listing.h"

static const struct weft_column columns[] = {
	{"communicator", "comm", WEFT_STYLE_NUMBER},
	{"name", "name", WEFT_STYLE_NAME},
	{"parent", "parent", WEFT_STYLE_NUMBER},
	{"size", "size", WEFT_STYLE_NUMBER},
	{"members", "members", WEFT_STYLE_NAME},
	{"other_size", "other size", WEFT_STYLE_NUMBER},
	{"other_members", "other members", WEFT_STYLE_NAME},
};

/* `count` world ranks that follow each other in one job, or as many unknown members. */
static void spell_run(GString *text, struct weft_world_rank first, uint32_t count)
{
	g_string_append(text, text->len > 0 ? "," : "");
	if (first.rank == WEFT_NONE) {
		g_string_append_printf(text, "(%u untraced)", count);
		return;
	}
	if (first.job != 0 && first.job != WEFT_NONE)
		g_string_append_printf(text, "job%u:", first.job);
	g_string_append_printf(text, "%u", first.rank);
	if (count > 1)
		g_string_append_printf(text, "-%u", first.rank + count - 1);
}

/* Returns whether a member is selected. */
static bool spell_side(const struct weft_lister *lister, uint32_t communicator, uint32_t side,
		       GString *text)
{
	const struct weft_archive *archive = lister->archive;
	struct weft_world_rank first = {0};
	uint32_t count = 0;
	bool selected = !lister->selection->ranks;

	for (uint32_t rank = 0; rank < archive->communicators[communicator].sizes[side]; rank++) {
		struct weft_world_rank member =
			weft_member_world_rank(archive, communicator, side, rank);
		uint32_t next = first.rank == WEFT_NONE ? WEFT_NONE : first.rank + count;

		if (count > 0 && (member.job != first.job || member.rank != next)) {
			spell_run(text, first, count);
			count = 0;
		}
		if (count++ == 0)
			first = member;
		selected |= weft_ranks_contain(lister->selection->ranks, member.rank);
	}
	if (count > 0)
		spell_run(text, first, count);
	return selected;
}

static bool write_communicators(const struct weft_lister *lister, G_GNUC_UNUSED GError **error)
{
	const struct weft_archive *archive = lister->archive;

	for (uint32_t i = 0; i < archive->counts[WEFT_COMMUNICATORS]; i++) {
		const struct weft_communicator *communicator = &archive->communicators[i];
		g_autoptr(GString) members = g_string_new(NULL);
		g_autoptr(GString) others = g_string_new(NULL);
		bool selected = spell_side(lister, i, 0, members);

		if (!spell_side(lister, i, 1, others) && !selected)
			continue;
		weft_lister_put_communicator(lister, i);
		weft_table_index(lister->table, communicator->parent);
		weft_table_integer(lister->table, communicator->sizes[0]);
		weft_table_text(lister->table, members->str);
		weft_table_index(lister->table,
				 others->len > 0 ? communicator->sizes[1] : WEFT_NONE);
		weft_table_text(lister->table, others->len > 0 ? others->str : NULL);
		if (!weft_table_end_row(lister->table))
			return false;
	}
	return true;
}

const struct weft_listing weft_communicator_listing = {columns, G_N_ELEMENTS(columns),
						       write_communicators};
