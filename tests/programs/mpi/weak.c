/* Like a library that works with MPI or without. Given a file, it loads that and asks again. */
#include <dlfcn.h>
#include <stdio.h>

int MPI_Initialized(int *flag) __attribute__((weak));

static void ask(void)
{
	int flag = 7;

	if (!MPI_Initialized || MPI_Initialized(&flag) != 0)
		flag = -1;
	printf("%d%s\n", flag, dlerror() ? " and a loader error" : "");
}

int main(int argc, char **argv)
{
	ask();
	ask();
	if (argc > 1) {
		void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);

		((int (*)(int *, char ***))dlsym(library, "MPI_Init"))(NULL, NULL);
		ask();
		return ((int (*)(void))dlsym(library, "MPI_Finalize"))();
	}
	return 0;
}
