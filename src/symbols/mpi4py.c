#include "symbols/mpi4py.h"

#include <string.h>

/* What mpi4py calls on the way to something else, and the methods and properties that mean it. */
static const struct {
	const char *callee;
	const char *const methods[5];
} python_questions[] = {
	{"MPI_Cartdim_get", {"Get_dim"}},
	{"MPI_Comm_create_keyval", {"Create_keyval"}},
	{"MPI_Comm_delete_attr", {"Delete_attr"}},
	{"MPI_Comm_free_keyval", {"Free_keyval"}},
	{"MPI_Comm_get_attr", {"Get_attr"}},
	{"MPI_Comm_rank", {"Get_rank"}},
	{"MPI_Comm_remote_size", {"Get_remote_size"}},
	{"MPI_Comm_set_attr", {"Set_attr"}},
	{"MPI_Comm_set_errhandler", {"Set_errhandler"}},
	{"MPI_Comm_size", {"Get_size"}},
	{"MPI_Comm_test_inter", {"Is_inter"}},
	{"MPI_Dist_graph_neighbors_count", {"Get_dist_neighbors_count", "Get_dist_neighbors"}},
	{"MPI_File_set_errhandler", {"Set_errhandler"}},
	{"MPI_Finalized", {"Is_finalized"}},
	{"MPI_Get_count", {"Get_count"}},
	{"MPI_Graph_neighbors_count", {"Get_neighbors_count", "Get_neighbors"}},
	{"MPI_Initialized", {"Is_initialized"}},
	{"MPI_Topo_test", {"Get_topology"}},
	{"MPI_Type_get_extent", {"Get_extent", "extent", "lb", "ub"}},
	{"MPI_Win_set_errhandler", {"Set_errhandler"}},
};

static bool is_form_of(const char *name, const char *function)
{
	return g_str_has_prefix(name, function) &&
	       g_strv_contains((const char *const[]){"", "_c", "_x", NULL},
			       name + strlen(function));
}

static bool calls_directly(const struct weft_module *module, struct weft_address_range function,
			   const char *callee)
{
	for (uint64_t address = function.start + 1; address <= function.end; address++) {
		struct weft_call_target target = {0};

		if (weft_code_call_target(module->file.elf, module->imports, address, &target) &&
		    target.name && is_form_of(target.name, callee))
			return true;
	}
	return false;
}

/* Only once the method that the program would use is found to make the call itself is it certain
 * that a call from elsewhere is not the program's. */
static bool lies_outside_methods(struct weft_module *module, uint64_t return_address,
				 const char *callee, const char *const *names)
{
	bool found = false;

	if (!module->methods)
		module->methods = weft_elf_read_methods(module->file.elf);
	for (guint i = 0; i < module->methods->len; i++) {
		const struct weft_function_symbol *method =
			&g_array_index(module->methods, struct weft_function_symbol, i);

		if (!g_strv_contains(names, method->name))
			continue;
		if (method->range.start < return_address && return_address <= method->range.end)
			return false;
		found = found || calls_directly(module, method->range, callee);
	}
	return found;
}

bool weft_mpi4py_calls_for_itself(struct weft_module *module, uint64_t return_address,
				  const char *callee)
{
	if (!strstr(module->path, "/mpi4py/MPI."))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(python_questions); i++)
		if (is_form_of(callee, python_questions[i].callee))
			return lies_outside_methods(module, return_address,
						    python_questions[i].callee,
						    python_questions[i].methods);
	return false;
}
