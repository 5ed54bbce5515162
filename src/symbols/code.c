#include "symbols/code.h"

#include <string.h>

#include "symbols/tables.h"

#define CALL "\xe8"
#define CALL_THROUGH_SLOT "\xff\x15"
#define JUMP_THROUGH_SLOT "\xff\x25"
#define BRANCH_TARGET_MARK "\xf3\x0f\x1e\xfa"
#define BOUNDS_PREFIX "\xf2"
#define LOAD_R11 "\x41\xbb"

enum {
	OPERAND_SIZE = 4
};

static bool holds(Elf *elf, uint64_t address, const char *opcode)
{
	const uint8_t *bytes = weft_elf_bytes_at(elf, address, strlen(opcode));

	return bytes && memcmp(bytes, opcode, strlen(opcode)) == 0;
}

/* If an instruction with `opcode` and a relative operand ends at `end`, what it points to; else 0.
 */
static uint64_t operand_of(Elf *elf, uint64_t end, const char *opcode)
{
	const uint8_t *bytes = weft_elf_bytes_at(elf, end - OPERAND_SIZE, OPERAND_SIZE);
	int32_t distance;

	if (!bytes || !holds(elf, end - OPERAND_SIZE - strlen(opcode), opcode))
		return 0;
	memcpy(&distance, bytes, sizeof(distance));
	return end + GINT32_FROM_LE(distance);
}

/* The slot that an entry of the procedure linkage table jumps through, or 0 for other code. What
 * comes before the jump depends on the linker. */
static uint64_t slot_of_stub(Elf *elf, uint64_t address)
{
	if (holds(elf, address, BRANCH_TARGET_MARK))
		address += strlen(BRANCH_TARGET_MARK);
	if (holds(elf, address, LOAD_R11))
		address += strlen(LOAD_R11) + OPERAND_SIZE;
	if (holds(elf, address, BOUNDS_PREFIX))
		address += strlen(BOUNDS_PREFIX);
	return operand_of(elf, address + strlen(JUMP_THROUGH_SLOT) + OPERAND_SIZE,
			  JUMP_THROUGH_SLOT);
}

bool weft_code_call_target(Elf *elf, GHashTable *imports, uint64_t return_address,
			   struct weft_call_target *target)
{
	GElf_Ehdr header;

	if (!gelf_getehdr(elf, &header) || header.e_machine != EM_X86_64)
		return false;

	uint64_t address = operand_of(elf, return_address, CALL);
	uint64_t slot = address ? slot_of_stub(elf, address)
				: operand_of(elf, return_address, CALL_THROUGH_SLOT);

	*target = (struct weft_call_target){g_hash_table_lookup(imports, GSIZE_TO_POINTER(slot)),
					    address};
	return true;
}
