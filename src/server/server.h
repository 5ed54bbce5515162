/* The viewer's server: the page, and answers about one trace, for whoever has its address. */
#pragma once

#include "archive/archive.h"

/* It lives until the process ends. `port` is as for weft_http_serve(). `modules` is the folder of
 * the painter. */
struct weft_server *weft_server_start(uint16_t *port, const char *modules, GError **error);

/* Holds the secret token. */
const char *weft_server_url(const struct weft_server *server);

/* Until it has the trace, the page shows this. `task` must outlive the server. */
void weft_server_report(struct weft_server *server, const char *task, double share);

/* Takes the archive. */
void weft_server_present(struct weft_server *server, struct weft_archive *archive,
			 const char *name);

/* Tells the page that there will be no trace. */
void weft_server_give_up(struct weft_server *server, const char *cause);
