/* Brings the user to the page. */
#pragma once

#include "archive/error.h"

/* Whether this is a desktop's own session: it has a display, and came through no SSH. */
bool weft_browser_is_near(void);

/* Other users can read a command line, so the browser gets a private file that leads to `url`.
 * Returns the file's path, for the caller to remove and free. */
char *weft_browser_open(const char *url, GError **error);

/* The command that brings the port to the user's own machine; NULL outside SSH. */
char *weft_tunnel_command(uint16_t port);
