#include "formats/otf2/reader/membership.h"

/* OTF2 defines MPI_COMM_SELF once for all processes. */
static uint32_t own_copy(struct weft_otf2_memberships *all,
			 const struct weft_otf2_communicator *row, uint32_t process)
{
	struct weft_builder *builder = all->trace->builder;
	void *known;

	if (!all->own)
		all->own = g_hash_table_new(NULL, NULL);
	if (g_hash_table_lookup_extended(all->own, row, NULL, &known))
		return GPOINTER_TO_UINT(known);

	uint32_t index = weft_builder_add(
		builder, WEFT_COMMUNICATORS,
		&(struct weft_communicator){weft_builder_text(builder, row->name), WEFT_NONE, {1}});

	weft_builder_join(builder, index, 0, 0, process);
	g_hash_table_insert(all->own, (void *)row, GUINT_TO_POINTER(index));
	return index;
}

static struct weft_otf2_membership find(struct weft_otf2_memberships *all,
					const struct weft_otf2_container *source, uint32_t id)
{
	const struct weft_otf2_communicator *row =
		weft_otf2_find(all->trace, WEFT_OTF2_COMMUNICATORS, id);
	const uint32_t selves[] = {source->location, source->process};

	if (row && row->groups[0] && row->groups[0]->type == OTF2_GROUP_TYPE_COMM_SELF)
		return (struct weft_otf2_membership){.index = own_copy(all, row, source->process)};
	for (size_t i = 0; row && row->index != WEFT_NONE && i < G_N_ELEMENTS(selves); i++) {
		for (uint32_t side = 0; side < 2 && row->groups[side]; side++) {
			uint32_t rank = weft_otf2_rank_in(row->groups[side], selves[i]);
			uint32_t peer_side = row->groups[1] ? !side : 0;

			if (rank != WEFT_NONE)
				return (struct weft_otf2_membership){
					row->index, side,
					rank,       row->groups[side]->count,
					peer_side,  row->groups[peer_side]};
		}
	}
	return (struct weft_otf2_membership){.index = WEFT_NONE};
}

const struct weft_otf2_membership *weft_otf2_membership_of(struct weft_otf2_memberships *all,
							   const struct weft_otf2_container *source,
							   uint32_t id)
{
	if (all->source != source || all->id != id) {
		all->last = find(all, source, id);
		all->source = source;
		all->id = id;
	}
	return &all->last;
}

uint32_t weft_otf2_peer_of(const struct weft_otf2_memberships *all,
			   const struct weft_otf2_membership *membership, uint32_t peer)
{
	if (membership->peers)
		return weft_otf2_peer_in(all->trace, membership->peers, peer);
	return membership->index != WEFT_NONE && peer == 0 ? 0 : WEFT_NONE;
}

void weft_otf2_memberships_clear(struct weft_otf2_memberships *all)
{
	g_clear_pointer(&all->own, g_hash_table_unref);
}
