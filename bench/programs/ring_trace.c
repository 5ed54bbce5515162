/* Writes the trace of a ring exchange: 4 states and 1 message for each rank and step.
 * Usage: ring_trace paje|prv|json RANKS STEPS FILE */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum state {
	COMPUTE,
	SEND,
	RECEIVE,
	ALLREDUCE,
	STATES,
};

static FILE *out;
static long ranks, steps, now;

static void advance(void)
{
	static unsigned short seed[3] = {1};

	now += 50 + nrand48(seed) % 850;
}

static void define(const char *kind, const char *fields)
{
	static int number;
	char name[32];

	fprintf(out, "%%EventDef Paje%s %d\n", kind, number++);
	for (int length; sscanf(fields, "%31s%n", name, &length) == 1; fields += length)
		fprintf(out, "%% %s %s\n", name,
			strcmp(name, "Time") == 0    ? "date"
			: strcmp(name, "Color") == 0 ? "color"
						     : "string");
	fputs("%EndEventDef\n", out);
}

static void begin_record(int kind)
{
	fprintf(out, "%d %ld.%09ld ", kind, now / 1000000000, now % 1000000000);
}

static void write_paje_state(long step, enum state state)
{
	for (long rank = 0; rank < ranks; rank++) {
		advance();
		begin_record(6);
		fprintf(out, "S p%ld v%d\n", rank, state);
		if (state != SEND)
			continue;
		begin_record(8);
		fprintf(out, "L 0 m p%ld k%ld_%ld\n", rank, step, rank);
	}
	for (long rank = 0; rank < ranks; rank++) {
		advance();
		begin_record(7);
		fprintf(out, "S p%ld\n", rank);
		if (state != RECEIVE)
			continue;
		begin_record(9);
		fprintf(out, "L 0 m p%ld k%ld_%ld\n", rank, step, (rank + ranks - 1) % ranks);
	}
}

static void write_paje(void)
{
	define("DefineContainerType", "Alias Type Name");
	define("DefineStateType", "Alias Type Name");
	define("DefineLinkType", "Alias Type StartContainerType EndContainerType Name");
	define("DefineEntityValue", "Alias Type Name Color");
	define("CreateContainer", "Time Alias Type Container Name");
	define("DestroyContainer", "Time Type Name");
	define("PushState", "Time Type Container Value");
	define("PopState", "Time Type Container");
	define("StartLink", "Time Type Container Value StartContainer Key");
	define("EndLink", "Time Type Container Value EndContainer Key");
	fputs("0 P 0 Rank\n1 S P State\n2 L 0 P P Message\n3 v0 S compute \"0 1 0\"\n"
	      "3 v1 S MPI_Send \"1 0 0\"\n3 v2 S MPI_Recv \"0 0 1\"\n3 v3 S MPI_Allreduce \"1 0 "
	      "1\"\n",
	      out);
	for (long rank = 0; rank < ranks; rank++)
		fprintf(out, "4 0 p%ld P 0 rank-%ld\n", rank, rank);
	for (long i = 0; i < steps * STATES; i++)
		write_paje_state(i / STATES, i % STATES);
	for (long rank = 0; rank < ranks; rank++) {
		begin_record(5);
		fprintf(out, "P p%ld\n", rank);
	}
}

/* Every state takes the same time here, as a message's record holds times that are still to come.
 */
static void write_prv(void)
{
	static const long types[STATES] = {60000019, 50000001, 50000001, 50000002};
	long length = 2 * ranks;

	fprintf(out, "#Paraver (01/01/2026 at 00:00):%ld_ns:1(%ld):1:%ld(1:1",
		steps * STATES * length - 1, ranks, ranks);
	for (long rank = 1; rank < ranks; rank++)
		fputs(",1:1", out);
	fputs(")\n", out);
	for (; now < steps * STATES * length; now++) {
		long task = now % ranks + 1, state = now / length % STATES;
		bool begins = now % length < ranks;

		fprintf(out, "2:%ld:1:%ld:1:%ld:%ld:%ld\n", task, task, now, types[state],
			begins ? state + 1 : 0);
		if (begins && state == SEND)
			fprintf(out, "3:%ld:1:%ld:1:%ld:%ld:1:1:%ld:1:%ld:%ld:1024:7\n", task, task,
				now, now + ranks, task % ranks + 1, now + length + 1,
				now + length + ranks - 1);
	}
}

static void begin_event(const char *phase, const char *name, long rank, long time)
{
	fprintf(out,
		"{\"pid\":4711,\"tid\":%ld,\"ts\":%ld.%03ld,\"ph\":\"%s\",\"cat\":\"ring\","
		"\"name\":\"%s\"",
		4711 + rank, 12345678901 + time / 1000, time % 1000, phase, name);
}

/* As Clang, PyTorch and VizTracer do, it writes a span when that ends, after those within it. */
static void write_json(void)
{
	static const char *const names[STATES] = {"compute", "MPI_Send", "MPI_Recv",
						  "MPI_Allreduce"};

	fputs("{\"traceEvents\":[", out);
	for (long i = 0; i < steps * ranks; i++) {
		long rank = i % ranks, outer = now;

		for (enum state state = STATES; state-- > 0;) {
			long start = state == COMPUTE ? outer : now;

			if (state == SEND || state == RECEIVE) {
				begin_event(state == SEND ? "s" : "f", "m", rank, now + 1);
				fprintf(out, ",\"bp\":\"e\",\"id\":%ld},\n",
					state == SEND ? i + 1
					: i           ? i
						      : steps * ranks);
			}
			advance();
			begin_event("X", names[state], rank, start);
			fprintf(out, ",\"dur\":%ld.%03ld},\n", (now - start) / 1000,
				(now - start) % 1000);
		}
	}
	fputs("{}]}\n", out);
}

int main(int argc, char **argv)
{
	out = argc == 5 ? fopen(argv[4], "w") : NULL;
	if (!out)
		return EXIT_FAILURE;
	ranks = strtol(argv[2], NULL, 10);
	steps = strtol(argv[3], NULL, 10);
	if (strcmp(argv[1], "paje") == 0)
		write_paje();
	else if (strcmp(argv[1], "json") == 0)
		write_json();
	else
		write_prv();
	return fclose(out) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
