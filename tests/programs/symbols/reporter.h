/* Functions with MPI's names that print where they return to, beside the line that called them. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

int MPI_Send(const char *label, int line);
int MPI_Recv(const char *label, int line);
int MPI_Send_init(const char *label, int line);
int pmpi_send_f08ts_(const char *label, int line);

#ifdef __cplusplus
}
#endif

#define CALL(function, label) function(label, __LINE__)
#define APART __attribute__((noinline))
