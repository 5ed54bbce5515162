#include "analysis/window/traffic.h"

#include "analysis/window/sweep.h"

struct matrix {
	const struct weft_scope *scope;
	struct weft_digest_set cells;
	int64_t *sizes;
};

static void add_messages(void *context, const struct weft_digest *digest)
{
	struct matrix *matrix = context;
	struct weft_digest cell = *digest;

	cell.subject = matrix->scope->groups[digest->subject];
	cell.peer = matrix->scope->groups[digest->peer];
	cell.bucket = 0;
	weft_digest_set_add(&matrix->cells, &cell);
	matrix->sizes[digest->bucket] = weft_plus(matrix->sizes[digest->bucket], digest->count);
}

GArray *weft_window_traffic_read(const struct weft_scope *scope, int64_t sizes[WEFT_BUCKETS],
				 GError **error)
{
	struct weft_sweep sweep = weft_sweep_all(scope, WEFT_MESSAGES);
	struct matrix matrix = {scope, {0}, memset(sizes, 0, WEFT_BUCKETS * sizeof *sizes)};
	GArray *flows = NULL;

	if (weft_sweep_sum(&sweep, add_messages, &matrix, error))
		flows = g_array_sized_new(FALSE, FALSE, sizeof(struct weft_flow),
					  matrix.cells.count);
	for (uint32_t i = 0; flows && i < matrix.cells.count; i++) {
		const struct weft_digest *cell = &matrix.cells.rows[i];
		struct weft_flow flow = {cell->subject, cell->peer, cell->count, cell->bytes,
					 cell->ns};

		g_array_append_val(flows, flow);
	}
	weft_digest_set_clear(&matrix.cells);
	return flows;
}
