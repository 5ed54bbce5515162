/* Runs and unloads each library in turn, from another folder, and prints where it lay. */
#include "common.h"

#include <dlfcn.h>
#include <fcntl.h>

int main(int argc, char **argv)
{
	int home = open(".", O_RDONLY);

	pairs("main", 1);
	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW);
		void (*run)(void) = (void (*)(void))dlsym(library, "run_plugin");

		CHECK(chdir("/") == 0);
		run();
		printf("%p\n", (void *)run);
		CHECK(dlclose(library) == 0 && fchdir(home) == 0);
	}
	return 0;
}
