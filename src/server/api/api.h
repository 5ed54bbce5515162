/* The answers that the page asks for. web/answers.d.ts declares their fields. */
#pragma once

#include "server/json.h"
#include "server/request.h"
#include "server/session.h"

/* The reply is JSON with status 200, unless it says otherwise or sets the request's error. */
typedef void weft_answer(struct weft_session *session, struct weft_request *request,
			 struct weft_reply *reply);

weft_answer weft_answer_trace, weft_answer_time;
weft_answer weft_answer_timeline, weft_answer_overview, weft_answer_export;
weft_answer weft_answer_point, weft_answer_item, weft_answer_search;
weft_answer weft_answer_profile, weft_answer_split, weft_answer_matrix;
weft_answer weft_answer_durations, weft_answer_sizes;
