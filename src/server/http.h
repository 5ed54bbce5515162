/* Carries requests and replies over HTTP on the loopback interface. */
#pragma once

#include "server/request.h"

/* Called on any thread, several at once. */
typedef void weft_http_handler(void *context, struct weft_request *request,
			       struct weft_reply *reply);

/* Serves until the process ends. A `port` of 0 takes any that is free, and is set to it. */
bool weft_http_serve(uint16_t *port, weft_http_handler *handler, void *context, GError **error);
