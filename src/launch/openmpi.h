/* Hydra and srun hand the whole environment to other nodes. Open MPI must be asked. */
#pragma once

#include <stddef.h>

struct weft_setting {
	const char *name;
	const char *value; /* NULL leaves it out */
};

/* Changes this process's environment, which already holds the settings, so that any mpirun below
 * it gives them to the ranks on other nodes. */
void weft_openmpi_forward(const struct weft_setting *settings, size_t count);
