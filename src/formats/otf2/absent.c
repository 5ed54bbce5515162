/* Stands in where Weft is built without the OTF2 library. */
#include "formats/otf2/format.h"

static bool refuse(const char *path, GError **error)
{
	return weft_fail(error,
			 "%s: this Weft was built without OTF2; install OTF2 3.0 or later (in "
			 "Debian, libopen-trace-format2-dev) and build Weft again",
			 path);
}

bool weft_otf2_read(struct weft_import *import, GError **error)
{
	return refuse(import->input->path, error);
}

bool weft_otf2_write(struct weft_export *export, GError **error)
{
	return refuse(export->path, error);
}
