#include "reporter.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

static int report(const char *callee, void *return_address, const char *label, int line)
{
	Dl_info symbol;
	struct link_map *module;

	if (!dladdr1(return_address, &symbol, (void **)&module, RTLD_DL_LINKMAP))
		return 1;
	printf("%s\t%d\t%s\t%lx\t%s\n", label, line, module->l_name,
	       (unsigned long)return_address - module->l_addr, callee);
	return 0;
}

int MPI_Send(const char *label, int line)
{
	return report("MPI_Send", __builtin_return_address(0), label, line);
}

int MPI_Recv(const char *label, int line)
{
	return report("MPI_Recv", __builtin_return_address(0), label, line);
}

int MPI_Send_init(const char *label, int line)
{
	return report("MPI_Send_init", __builtin_return_address(0), label, line);
}

int pmpi_send_f08ts_(const char *label, int line)
{
	return report("MPI_Send", __builtin_return_address(0), label, line);
}
