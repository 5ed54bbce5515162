#include "formats/clog2/known.h"

#include "formats/clog2/layout.h"

#include <glib.h>
#include <string.h>

/* In the order of their ids. */
static const char functions[] =
	"Allgather Allgatherv Allreduce Alltoall Alltoallv Barrier Bcast Gather Gatherv Op_create "
	"Op_free Reduce_scatter Reduce Scan Scatter Scatterv Attr_delete Attr_get Attr_put "
	"Comm_compare Comm_create Comm_dup Comm_free Comm_group Comm_rank Comm_remote_group "
	"Comm_remote_size Comm_size Comm_split Comm_test_inter Group_compare Group_difference "
	"Group_excl Group_free Group_incl Group_intersection Group_rank Group_range_excl "
	"Group_range_incl Group_size Group_translate_ranks Group_union Intercomm_create "
	"Intercomm_merge Keyval_create Keyval_free Abort Error_class Errhandler_create "
	"Errhandler_free Errhandler_get Error_string Errhandler_set Get_processor_name Initialized "
	"Wtick Wtime Address Bsend Bsend_init Buffer_attach Buffer_detach Cancel Request_free "
	"Recv_init Send_init Get_elements Get_count Ibsend Iprobe Irecv Irsend Isend Issend Pack "
	"Pack_size Probe Recv Rsend Rsend_init Send Sendrecv Sendrecv_replace Ssend Ssend_init "
	"Start Startall Test Testall Testany Test_cancelled Testsome Type_commit Type_contiguous "
	"Type_extent Type_free Type_hindexed Type_hvector Type_indexed Type_lb Type_size "
	"Type_struct Type_ub Type_vector Unpack Wait Waitall Waitany Waitsome Cart_coords "
	"Cart_create Cart_get Cart_map Cart_shift Cartdim_get Dims_create Graph_create Graph_get "
	"Graph_map Graph_neighbors Graph_neighbors_count Graphdims_get Topo_test Recv_idle "
	"Cart_rank Cart_sub";

char *weft_clog2_known_state(int32_t id)
{
	static const struct {
		int32_t id;
		const char *name;
	} own[] = {{250, "MPE_Isend_waited"},
		   {251, "MPE_Irecv_waited"},
		   {WEFT_CLOG2_FLUSH_STATE, "CLOG_Buffer_write2disk"}};
	g_auto(GStrv) names = g_strsplit(functions, " ", -1);

	for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
		if (own[i].id == id)
			return g_strdup(own[i].name);
	return (guint)id < g_strv_length(names) ? g_strconcat("MPI_", names[id], NULL) : NULL;
}

const char *weft_clog2_known_event(int32_t id)
{
	if (id == WEFT_CLOG2_KNOWN_SOLO_EVENTS)
		return "MPE_Comm_init";
	return id == WEFT_CLOG2_KNOWN_SOLO_EVENTS + 1 ? "MPE_Comm_finalize" : NULL;
}
