/* Has nothing to record. */
#include <stdio.h>

int main(void)
{
	puts("ok");
	return 5;
}
