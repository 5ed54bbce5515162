/* Finds the definitions that the shim's own exports hide. */
#pragma once

/* What `name` would have meant to the code at `caller` without the shim, or NULL. The object that
 * defines it stays loaded from then on. */
void *weft_shim_lookup(const char *name, const void *caller);

/* The same for the object of a dlopen handle, as the loader would have looked. */
void *weft_shim_lookup_for(void *handle, const char *name);

/* The file of the object that holds `address`, or NULL. The loader owns the text. */
const char *weft_shim_file_of(const void *address);

/* A new dlopen handle on the object that holds `address`, or NULL. */
void *weft_shim_open_holder(const void *address);
