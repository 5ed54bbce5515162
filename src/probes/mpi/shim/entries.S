/* The C and Fortran names of every MPI function, each as a jump through its slot. Arguments, stack and return
 * address pass untouched, so this needs no prototypes and suits every MPI's handles.
 *
 * A slot first leads to `unbound`, which finds the slot's address in a scratch register. */

#if defined(__x86_64__)

.macro jump_through slot, entry
	movq weft_mpi_entry@gottpoff(%rip), %r11
	movw $\entry, %fs:(%r11)
	leaq \slot(%rip), %r11
	jmp *(%r11)
.endm

/* %rax counts the vector arguments of a variadic call. */
.macro bind_and_jump
	.irp register, rdi, rsi, rdx, rcx, r8, r9, rax
	pushq %\register
	.cfi_adjust_cfa_offset 8
	.endr
	subq $128, %rsp
	.cfi_adjust_cfa_offset 128
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	movups %xmm\n, 16 * \n(%rsp)
	.endr
	movq %r11, %rdi
	movq 184(%rsp), %rsi
	call weft_shim_bind
	movq %rax, %r11
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	movups 16 * \n(%rsp), %xmm\n
	.endr
	addq $128, %rsp
	.cfi_adjust_cfa_offset -128
	.irp register, rax, r9, r8, rcx, rdx, rsi, rdi
	popq %\register
	.cfi_adjust_cfa_offset -8
	.endr
	jmp *%r11
.endm

#elif defined(__aarch64__)

.macro jump_through slot, entry
	adrp x16, :gottprel:weft_mpi_entry
	ldr x16, [x16, :gottprel_lo12:weft_mpi_entry]
	mrs x17, tpidr_el0
	mov w9, \entry
	strh w9, [x17, x16]
	adrp x16, \slot
	add x16, x16, :lo12:\slot
	ldar x17, [x16]
	br x17
.endm

.macro move_arguments operation
	\operation x0, x1, [sp, 16]
	\operation x2, x3, [sp, 32]
	\operation x4, x5, [sp, 48]
	\operation x6, x7, [sp, 64]
	\operation q0, q1, [sp, 80]
	\operation q2, q3, [sp, 112]
	\operation q4, q5, [sp, 144]
	\operation q6, q7, [sp, 176]
.endm

.macro bind_and_jump
	stp x29, x30, [sp, -208]!
	.cfi_def_cfa_offset 208
	.cfi_offset x29, -208
	.cfi_offset x30, -200
	mov x29, sp
	move_arguments stp
	mov x0, x16
	mov x1, x30
	bl weft_shim_bind
	mov x17, x0
	move_arguments ldp
	ldp x29, x30, [sp], 208
	.cfi_def_cfa_offset 0
	.cfi_restore x29
	.cfi_restore x30
	br x17
.endm

#else
#error "The MPI shim is written for x86-64 and AArch64"
#endif

.macro define_entry name, entry
	.data
.Lslot_\name:
	.quad unbound
	.text
	.globl \name
	.type \name, %function
	.balign 32
\name:
	.cfi_startproc
	jump_through .Lslot_\name, \entry
	.cfi_endproc
	.size \name, . - \name
.endm

	.text
	.type unbound, %function
unbound:
	.cfi_startproc
	bind_and_jump
	.cfi_endproc
	.size unbound, . - unbound

.macro hidden_label name
	.globl \name
	.hidden \name
\name:
.endm

	hidden_label weft_shim_entries
	.data
	.balign 8
	hidden_label weft_shim_slots

#define FUNCTION(name) define_entry name, 0; define_entry P##name, 1
#define FORTRAN(symbol, name, index) define_entry symbol, index
#define PROBE(...)
#include "catalog.inc"

	hidden_label weft_shim_entries_end

	.section .note.GNU-stack, "", %progbits
