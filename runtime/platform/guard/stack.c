// Guarded code has a stack of its own, with forbidden pages at both ends. Whether it recurses for ever or
// writes upwards through its callers, the frames of the host are out of its reach.
#include "internal.h"

#include <sys/mman.h>

#ifdef GUARD_UNDER_ASAN
#include <sanitizer/asan_interface.h>
#endif

// From low addresses to high. Sanitizers take a jump to be valid only if it goes up, as from a handler it
// does.
enum {
    HANDLER_BYTES = 256 << 10,
    BELOW_BYTES = 256 << 20, // Only address space. It is wide so that a huge local array cannot jump it.
    STACK_BYTES = 8 << 20,
    ABOVE_BYTES = 1 << 20,
    ALL_BYTES = HANDLER_BYTES + BELOW_BYTES + STACK_BYTES + ABOVE_BYTES,
};

static struct {
    uint8_t *mapping, *bottom, *top;
    stack_t earlier_handler_stack;
    void (*run)(void *user);
    // For AddressSanitizer, which must be told of each switch.
    const void *host_bottom;
    size_t host_size;
    void *host_fake_stack, *own_fake_stack;
} stacks;

bool stacks_create(void) {
    uint8_t *mapping = mmap(NULL, ALL_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return false;
    stack_t handler = {.ss_sp = mapping, .ss_size = HANDLER_BYTES};
    uint8_t *bottom = mapping + HANDLER_BYTES + BELOW_BYTES;
    if (mprotect(bottom, STACK_BYTES, PROT_READ | PROT_WRITE) != 0 ||
        mprotect(handler.ss_sp, HANDLER_BYTES, PROT_READ | PROT_WRITE) != 0 ||
        sigaltstack(&handler, &stacks.earlier_handler_stack) != 0) {
        munmap(mapping, ALL_BYTES);
        return false;
    }
    stacks.mapping = mapping;
    stacks.bottom = bottom;
    stacks.top = stacks.bottom + STACK_BYTES;
    return true;
}

void stacks_destroy(void) {
    sigaltstack(&stacks.earlier_handler_stack, NULL);
    munmap(stacks.mapping, ALL_BYTES);
    stacks.mapping = stacks.bottom = stacks.top = NULL;
}

rkn_trap_kind stack_judge(uintptr_t address) {
    if ((uintptr_t)stacks.bottom - 1 - address < BELOW_BYTES) return RKN_TRAP_STACK_OVERFLOW;
    if (address - (uintptr_t)stacks.top < ABOVE_BYTES) return RKN_TRAP_STACK_SMASHED;
    return RKN_TRAP_NONE;
}

#ifdef GUARD_UNDER_ASAN

static void begin_return(void) {
    __sanitizer_start_switch_fiber(&stacks.own_fake_stack, stacks.host_bottom, stacks.host_size);
}

static void end_return(void) { __sanitizer_finish_switch_fiber(stacks.host_fake_stack, NULL, NULL); }

static void enter(void *user) {
    __sanitizer_finish_switch_fiber(stacks.own_fake_stack, &stacks.host_bottom, &stacks.host_size);
    stacks.run(user);
    begin_return();
}

void stack_call(void (*run)(void *user), void *user) {
    stacks.run = run;
    __sanitizer_start_switch_fiber(&stacks.host_fake_stack, stacks.bottom, STACK_BYTES);
    cpu_call_on_stack(user, enter, stacks.top);
    end_return();
}

void stack_after_jump(bool nested) {
    if (!nested) {
        begin_return();
        end_return();
    }
    __asan_unpoison_memory_region(stacks.bottom, STACK_BYTES);
}

#else

void stack_call(void (*run)(void *user), void *user) { cpu_call_on_stack(user, run, stacks.top); }

void stack_after_jump(bool nested) { (void)nested; }

#endif
