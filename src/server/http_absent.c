#include "server/http.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): as in http.c */
bool weft_http_serve(G_GNUC_UNUSED uint16_t *port, G_GNUC_UNUSED weft_http_handler *handler,
		     G_GNUC_UNUSED void *context, GError **error)
{
	return weft_fail(error, "the viewer needs a Weft that was built with libmicrohttpd; "
				"`weft render` works without it");
}
