#include "server/http.h"

#include <dlfcn.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#define LIBRARY "libmicrohttpd.so.12"

enum {
	MOST_CONNECTIONS = 256,
	IDLE_SECONDS = 60,
	REQUEST_BYTES = 256 * 1024,
	LEAST_TO_COMPRESS = 1400,
	ZSTD_LEVEL = -1,
};

/* The library is loaded on demand. Linked in, it and its TLS library would slow the start of every
 * command, and `weft record` would fail on compute nodes that lack them. */
#define FUNCTIONS(F)                                                                               \
	F(start_daemon)                                                                            \
	F(lookup_connection_value)                                                                 \
	F(get_connection_values)                                                                   \
	F(create_response_from_buffer)                                                             \
	F(add_response_header)                                                                     \
	F(queue_response)                                                                          \
	F(destroy_response)

static struct {
#define DECLARE(name) __typeof__(MHD_##name) *(name);
	FUNCTIONS(DECLARE)
	weft_http_handler *handler;
} mhd;

static bool load(GError **error)
{
	void *library = dlopen(MHD_LIBDIR "/" LIBRARY, RTLD_LAZY);
	bool whole = library || (library = dlopen(LIBRARY, RTLD_LAZY));

#define FIND(name) whole = whole && (mhd.name = dlsym(library, "MHD_" #name));
	FUNCTIONS(FIND)
	return whole || weft_fail(error, "the viewer needs libmicrohttpd: %s", dlerror());
}

static enum MHD_Result add_parameter(void *parameters, G_GNUC_UNUSED enum MHD_ValueKind kind,
				     const char *name, const char *value)
{
	g_hash_table_insert(parameters, (char *)name, (char *)(value ? value : ""));
	return MHD_YES;
}

/* A picture is megabytes, and may go through a tunnel. */
static bool compress(GString **body)
{
	GString *packed = g_string_sized_new(ZSTD_compressBound((*body)->len));
	size_t size = ZSTD_compress(packed->str, packed->allocated_len, (*body)->str, (*body)->len,
				    ZSTD_LEVEL);

	packed->len = size;
	g_string_free(ZSTD_isError(size) ? packed : *body, TRUE);
	*body = ZSTD_isError(size) ? *body : packed;
	return !ZSTD_isError(size);
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, struct weft_reply *reply)
{
	const char *accepted =
		mhd.lookup_connection_value(connection, MHD_HEADER_KIND, "Accept-Encoding");
	bool packed = reply->body->len >= LEAST_TO_COMPRESS && accepted &&
		      strstr(accepted, "zstd") && compress(&reply->body);
	const char *const headers[][2] = {
		{"Content-Type", reply->type},
		{"Content-Encoding", packed ? "zstd" : NULL},
		{"Cache-Control", "no-store"},
		{"Referrer-Policy", "no-referrer"},
		{"X-Content-Type-Options", "nosniff"},
		{"Content-Security-Policy",
		 "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
		 "form-action 'none'; frame-ancestors 'none'"},
	};
	size_t size = reply->body->len;
	struct MHD_Response *response = mhd.create_response_from_buffer(
		size, g_string_free(reply->body, FALSE), MHD_RESPMEM_MUST_FREE);

	for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
		if (headers[i][1])
			mhd.add_response_header(response, headers[i][0], headers[i][1]);

	enum MHD_Result result = mhd.queue_response(connection, reply->status, response);

	mhd.destroy_response(response);
	return result;
}

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
			      const char *method, G_GNUC_UNUSED const char *version,
			      G_GNUC_UNUSED const char *upload, size_t *upload_size, void **begun)
{
	/* A reply to the first call, which has only the headers, would close the connection. */
	if (strcmp(method, "GET") == 0 && (!*begun || *upload_size > 0)) {
		*begun = connection;
		*upload_size = 0;
		return MHD_YES;
	}

	g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
	struct weft_request request = {
		.method = method,
		.host = mhd.lookup_connection_value(connection, MHD_HEADER_KIND, "Host"),
		.path = path,
		.parameters = parameters};
	struct weft_reply reply = {.body = g_string_new(NULL)};

	mhd.get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, parameters);
	mhd.handler(context, &request, &reply);
	return send_reply(connection, &reply);
}

/* The library would not say why this failed. */
static int open_socket(uint16_t *port, GError **error)
{
	struct sockaddr_in address = {.sin_family = AF_INET,
				      .sin_port = htons(*port),
				      .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
	socklen_t size = sizeof address;
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
	    bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
	    getsockname(fd, (struct sockaddr *)&address, &size) != 0) {
		weft_fail_errno(error, "cannot listen on port %u", *port);
		close(fd);
		return -1;
	}
	*port = ntohs(address.sin_port);
	return fd;
}

bool weft_http_serve(uint16_t *port, weft_http_handler *handler, void *context, GError **error)
{
	int fd = load(error) ? open_socket(port, error) : -1;

	mhd.handler = handler;
	return fd >= 0 &&
	       (mhd.start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, 0,
				 NULL, NULL, answer, context, MHD_OPTION_LISTEN_SOCKET, fd,
				 MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
				 MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
				 MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)REQUEST_BYTES,
				 MHD_OPTION_END) ||
		weft_fail(error, "cannot start the server"));
}
