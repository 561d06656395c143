// The guard's knowledge of processors: switching stacks, and reading an interrupted context.
#include "internal.h"

#include <dlfcn.h>
#include <ucontext.h>

// The switch keeps a frame pointer and says so, which lets debuggers walk from one stack to the other.
#define ASSEMBLE_CALL_ON_STACK(body)                                                                \
    __asm__(".pushsection .text\n.balign 16\n.globl cpu_call_on_stack\n.hidden cpu_call_on_stack\n" \
            ".type cpu_call_on_stack, %function\ncpu_call_on_stack:\n.cfi_startproc\n" body         \
            ".cfi_endproc\n.size cpu_call_on_stack, . - cpu_call_on_stack\n.popsection\n")

static const mcontext_t *machine(const void *context) { return &((const ucontext_t *)context)->uc_mcontext; }

static bool is_mapped_file(uintptr_t address) {
    Dl_info info;
    return dladdr((const void *)address, &info) != 0;
}

#if defined(__x86_64__)

ASSEMBLE_CALL_ON_STACK("push %rbp\n.cfi_def_cfa_offset 16\n.cfi_offset %rbp, -16\n"
                       "mov %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"
                       "mov %rdx, %rsp\ncall *%rsi\n"
                       "mov %rbp, %rsp\npop %rbp\n.cfi_def_cfa %rsp, 8\nret\n");

enum { PAGE_FAULT = 14, PAGE_FAULT_ON_WRITE = 2, TRAP_FLAG = 0x100, OPCODE_RET = 0xc3, OPCODE_LEAVE = 0xc9 };

uintptr_t cpu_instruction(const void *context) { return (uintptr_t)machine(context)->gregs[REG_RIP]; }

bool cpu_tells_access(const void *context, bool *is_write) {
    *is_write = machine(context)->gregs[REG_ERR] & PAGE_FAULT_ON_WRITE;
    return machine(context)->gregs[REG_TRAPNO] == PAGE_FAULT;
}

bool cpu_is_returning(const void *context) {
    const uint8_t *code = (const uint8_t *)cpu_instruction(context);
    return is_mapped_file((uintptr_t)code) && (*code == OPCODE_RET || *code == OPCODE_LEAVE);
}

__attribute__((no_sanitize("address"))) bool cpu_undo_call(void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uintptr_t return_address = *(const uintptr_t *)registers[REG_RSP];
    if (!is_mapped_file(return_address)) return false;
    registers[REG_RIP] = (greg_t)return_address - 1;
    registers[REG_RSP] += (greg_t)sizeof return_address;
    return true;
}

bool cpu_single_step(void *context, bool on) {
    if (!context) return true;
    greg_t *flags = &((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL];
    *flags = on ? *flags | TRAP_FLAG : *flags & ~(greg_t)TRAP_FLAG;
    return true;
}

#elif defined(__aarch64__)

ASSEMBLE_CALL_ON_STACK("stp x29, x30, [sp, -16]!\n.cfi_def_cfa_offset 16\n"
                       ".cfi_offset x29, -16\n.cfi_offset x30, -8\n"
                       "mov x29, sp\n.cfi_def_cfa_register x29\n"
                       "mov sp, x2\nblr x1\n"
                       "mov sp, x29\nldp x29, x30, [sp], 16\n.cfi_def_cfa sp, 0\n"
                       ".cfi_restore x29\n.cfi_restore x30\nret\n");

enum { LINK_REGISTER = 30, INSTRUCTION_BYTES = 4 };

uintptr_t cpu_instruction(const void *context) { return machine(context)->pc; }

bool cpu_tells_access(const void *context, bool *is_write) {
    (void)context;
    *is_write = false;
    return false;
}

bool cpu_is_returning(const void *context) {
    return machine(context)->pc == machine(context)->regs[LINK_REGISTER];
}

bool cpu_undo_call(void *context) {
    mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
    if (!is_mapped_file(registers->regs[LINK_REGISTER])) return false;
    registers->pc = registers->regs[LINK_REGISTER] - INSTRUCTION_BYTES;
    return true;
}

bool cpu_single_step(void *context, bool on) {
    (void)context, (void)on;
    return false;
}

#else
#error "The guard knows x86-64 and AArch64: add this processor to cpu.c."
#endif
