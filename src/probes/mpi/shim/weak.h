/* The shim exports the functions of every MPI that it has a probe for. Code that tests a weak
 * reference for a newer function, as mpi4py does, must not find one that its own MPI lacks. Nor
 * may a variable or a COMMON block with such a name be taken for the function. */
#pragma once

/* Sets such references to what they would have been, in the objects loaded since the last call.
 * May change errno. */
void weft_shim_clear_weak_references(void);
