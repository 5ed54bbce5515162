#include "recorder/identity.h"

#include "journal/launch.h"
#include "recorder/clock.h"
#include "recorder/process.h"
#include "recorder/sample.h"
#include "recorder/system.h"

#include <string.h>
#include <sys/utsname.h>

static void read_command(char *command, size_t capacity)
{
	size_t length = weft_system_read_text("/proc/self/cmdline", command, capacity);

	for (size_t i = 0; i + 1 < length; i++)
		if (!command[i])
			command[i] = ' ';
}

void weft_identity_read(struct weft_identity *identity)
{
	struct weft_process_definition *process = &identity->process;
	struct weft_launch launch;
	struct utsname system = {0};

	weft_launch_detect(&launch);
	*process = (struct weft_process_definition){
		.start = weft_process.start,
		.job = launch.job,
		.launch_rank = launch.rank,
		.launch_size = launch.size,
		.pid = weft_process.pid,
		.parent_pid = weft_process.parent_pid,
		.clock_source = weft_clock_counts_cycles ? WEFT_CLOCK_CYCLES : WEFT_CLOCK_MONOTONIC,
	};
	weft_clock_sample_steps(process->step_samples);
	weft_system_read_text("/proc/sys/kernel/random/boot_id", process->boot_id,
			      sizeof process->boot_id);
	process->boot_id[strcspn(process->boot_id, "\n")] = '\0';
	uname(&system);
	_Static_assert(sizeof system.nodename <= sizeof process->host, "any host name fits");
	memcpy(process->host, system.nodename, sizeof system.nodename);
	read_command(identity->command, sizeof identity->command);
}
