#include "server/server.h"

#include "server/api/api.h"
#include "server/http.h"
#include "server/page.h"

#include <malloc.h>
#include <stdatomic.h>
#include <sys/random.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"

enum {
	TOKEN_BYTES = 16,
	PREFIX_LENGTH = 2 * TOKEN_BYTES + 2,
	KEPT_BYTES = 32 << 20,
};

struct weft_server {
	char prefix[PREFIX_LENGTH + 1]; /* of every path: the token between slashes */
	char *url, *modules;
	struct weft_session *_Atomic session;
	const char *_Atomic task;
	_Atomic double share;
	char *_Atomic failure;
};

static const struct route {
	const char *path;
	weft_answer *answer;
} routes[] = {
	{"api/trace", weft_answer_trace},       {"api/time", weft_answer_time},
	{"api/timeline", weft_answer_timeline}, {"api/overview", weft_answer_overview},
	{"api/export", weft_answer_export},     {"api/point", weft_answer_point},
	{"api/item", weft_answer_item},         {"api/search", weft_answer_search},
	{"api/profile", weft_answer_profile},   {"api/split", weft_answer_split},
	{"api/matrix", weft_answer_matrix},     {"api/durations", weft_answer_durations},
	{"api/sizes", weft_answer_sizes},
};

static void refuse(struct weft_reply *reply, unsigned status, const char *cause)
{
	reply->status = status;
	reply->type = PLAIN_TEXT;
	g_string_truncate(reply->body, 0);
	g_string_append(reply->body, cause);
}

/* Another name would be a foreign site that points its DNS here. A tunnel may change the port. */
static bool is_loopback(const char *host)
{
	return host && g_regex_match_simple("^(127\\.0\\.0\\.1|localhost|\\[::1\\])(:[0-9]+)?\\z",
					    host, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Takes as long however much of it is right. */
static bool has_token(const struct weft_server *server, const char *path)
{
	volatile int difference = 0;

	if (strlen(path) < PREFIX_LENGTH)
		return false;
	for (int i = 0; i < PREFIX_LENGTH; i++)
		difference |= path[i] ^ server->prefix[i];
	return difference == 0;
}

static void send_page_file(const char *path, struct weft_reply *reply)
{
	const struct weft_page_file *file = weft_page_files;

	while (file->name && strcmp(file->name, *path ? path : "index.html") != 0)
		file++;
	if (!file->name) {
		refuse(reply, 404, "there is nothing at this address");
		return;
	}
	reply->type = g_str_has_suffix(file->name, ".js")    ? "text/javascript; charset=utf-8"
		      : g_str_has_suffix(file->name, ".css") ? "text/css; charset=utf-8"
							     : "text/html; charset=utf-8";
	g_string_append(reply->body, file->text);
}

static void ask(struct weft_server *server, const struct route *route, struct weft_request *request,
		struct weft_reply *reply)
{
	struct weft_session *session = server->session;

	if (server->failure) {
		refuse(reply, 500, server->failure);
	} else if (!session) {
		reply->status = 202;
		weft_json_open(reply->body, NULL, '{');
		weft_json_text(reply->body, "task", server->task);
		weft_json_integer(reply->body, "percent", (int64_t)(100 * server->share));
		weft_json_close(reply->body, '}');
	} else {
		route->answer(session, request, reply);
	}
	if (request->error)
		refuse(reply,
		       g_error_matches(request->error, WEFT_ERROR, WEFT_ERROR_USAGE) ? 400 : 500,
		       request->error->message);
	g_clear_error(&request->error);
}

static void handle(void *server, struct weft_request *request, struct weft_reply *reply)
{
	reply->status = 200;
	reply->type = "application/json";
	if (!is_loopback(request->host)) {
		refuse(reply, 403, "the viewer answers only to 127.0.0.1 and localhost");
	} else if (!has_token(server, request->path)) {
		refuse(reply, 403,
		       "use the whole address that `weft view` printed, with its token");
	} else if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0) {
		refuse(reply, 501, "the viewer only reads");
	} else {
		for (const struct route *route = routes; route < routes + G_N_ELEMENTS(routes);
		     route++) {
			if (strcmp(request->path + PREFIX_LENGTH, route->path) == 0) {
				ask(server, route, request, reply);
				return;
			}
		}
		send_page_file(request->path + PREFIX_LENGTH, reply);
	}
}

struct weft_server *weft_server_start(uint16_t *port, const char *modules, GError **error)
{
	g_autofree struct weft_server *server = g_new0(struct weft_server, 1);
	uint64_t token[TOKEN_BYTES / sizeof(uint64_t)];

	if (getentropy(token, sizeof token) != 0) {
		weft_fail_errno(error, "cannot make a token");
		return NULL;
	}
	g_snprintf(server->prefix, sizeof server->prefix,
		   "/%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x/", token[0], token[1]);
	server->task = "opening";
	if (!weft_http_serve(port, handle, server, error))
		return NULL;
	server->url = g_strdup_printf("http://127.0.0.1:%u%s", *port, server->prefix);
	server->modules = g_strdup(modules);
	return g_steal_pointer(&server);
}

const char *weft_server_url(const struct weft_server *server)
{
	return server->url;
}

void weft_server_report(struct weft_server *server, const char *task, double share)
{
	server->task = task;
	server->share = CLAMP(share, 0, 1);
}

void weft_server_present(struct weft_server *server, struct weft_archive *archive, const char *name)
{
	/* Pictures reuse their memory, since fresh pages cost as much as painting them. */
	malloc_trim(0);
	mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
	mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
	server->session = weft_session_new(archive, name, server->modules);
}

void weft_server_give_up(struct weft_server *server, const char *cause)
{
	server->failure = g_strdup(cause);
}
