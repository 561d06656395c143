// Describes a fault from inside its signal handler: its kind, and the calls that led to it.
#include "internal.h"

#include <dlfcn.h>
#include <link.h>
#include <setjmp.h>
#include <unwind.h>

enum {
    NULL_REACH = 1 << 16,  // A field or an element of a null pointer is still a null pointer.
    SWITCH_CODE_BYTES = 32 // The length of cpu_call_on_stack(), at most.
};

typedef struct {
    const char *name;
    rkn_trap_kind kind;
    void *address;
} telltale;

// Functions of the C library whose presence in a backtrace says what went wrong.
static telltale telltales[] = {
    {"__assert_fail", RKN_TRAP_ASSERTION, NULL},     {"__stack_chk_fail", RKN_TRAP_STACK_SMASHED, NULL},
    {"malloc", RKN_TRAP_HEAP_DAMAGED, NULL},         {"calloc", RKN_TRAP_HEAP_DAMAGED, NULL},
    {"realloc", RKN_TRAP_HEAP_DAMAGED, NULL},        {"free", RKN_TRAP_HEAP_DAMAGED, NULL},
    {"posix_memalign", RKN_TRAP_HEAP_DAMAGED, NULL}, {"aligned_alloc", RKN_TRAP_HEAP_DAMAGED, NULL},
};

static _Thread_local sigjmp_buf *unwinding;

static rkn_trap_kind classify_access(uintptr_t address, void *context) {
    if (address == cpu_instruction(context))
        return cpu_undo_call(context) ? RKN_TRAP_BAD_CALL : RKN_TRAP_STACK_SMASHED;
    rkn_trap_kind of_stack = stack_judge(address);
    if (of_stack != RKN_TRAP_NONE) return of_stack;
    if (cpu_is_returning(context)) return RKN_TRAP_STACK_SMASHED;
    bool is_write;
    if (!cpu_tells_access(context, &is_write)) return RKN_TRAP_BAD_POINTER;
    if (address < NULL_REACH) return is_write ? RKN_TRAP_NULL_WRITE : RKN_TRAP_NULL_READ;
    return is_write ? RKN_TRAP_BAD_WRITE : RKN_TRAP_BAD_READ;
}

void trap_classify(int signal, const siginfo_t *info, void *context, rkn_trap *trap) {
    switch (signal) {
    case SIGABRT: trap->kind = RKN_TRAP_ABORT; break;
    case SIGFPE: trap->kind = RKN_TRAP_DIVISION; break;
    case SIGSEGV:
    case SIGBUS:
        if (info->si_code > 0) trap->address = (uintptr_t)info->si_addr; // Otherwise it was raised by hand.
        trap->kind = info->si_code > 0 ? classify_access(trap->address, context) : RKN_TRAP_BAD_POINTER;
        break;
    default: trap->kind = RKN_TRAP_ILLEGAL; break;
    }
}

typedef struct {
    rkn_trap *trap;
    bool past_handler;
} walk;

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *user) {
    walk *so_far = user;
    rkn_trap *trap = so_far->trap;
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    if (!so_far->past_handler) {
        so_far->past_handler = interrupted && address == trap->frames[0];
        return _URC_NO_REASON;
    }
    if (address == 0 || address - (uintptr_t)cpu_call_on_stack < SWITCH_CODE_BYTES) return _URC_END_OF_STACK;
    trap->frames[trap->frame_count++] = address - 1;
    return trap->frame_count < RKN_TRAP_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void trap_catch_unwinder(void) {
    if (unwinding) siglongjmp(*unwinding, 1);
}

void trap_backtrace(const void *context, rkn_trap *trap) {
    trap->frames[0] = cpu_instruction(context);
    trap->frame_count = 1;
    sigjmp_buf lost;
    if (sigsetjmp(lost, 0) == 0) {
        unwinding = &lost;
        _Unwind_Backtrace(note_frame, &(walk){.trap = trap});
    } else {
        // The next return address led nowhere, so something has written over it.
        if (trap->kind != RKN_TRAP_HANG) trap->kind = RKN_TRAP_STACK_SMASHED;
    }
    unwinding = NULL;
}

bool trap_read_frames(rkn_trap *trap) {
    bool in_allocator = false;
    bool explained = trap->kind == RKN_TRAP_STACK_OVERFLOW || trap->kind == RKN_TRAP_HANG;
    for (uint32_t i = 0; i < trap->frame_count; i++) {
        Dl_info info;
        if (!dladdr((const void *)trap->frames[i], &info) || !info.dli_saddr) continue;
        for (const telltale *each = telltales; each < telltales + RKN_COUNT(telltales); each++) {
            if (each->address != info.dli_saddr) continue;
            in_allocator |= each->kind == RKN_TRAP_HEAP_DAMAGED;
            if (!explained) trap->kind = each->kind;
        }
    }
    return in_allocator;
}

// A handler may neither bind symbols nor run the unwinder's first-time set-up.
void trap_prepare(void) {
    for (size_t i = 0; i < RKN_COUNT(telltales); i++)
        telltales[i].address = dlsym(RTLD_DEFAULT, telltales[i].name);
    rkn_trap unused = {0};
    _Unwind_Backtrace(note_frame, &(walk){.trap = &unused});
}

const char *trap_name(rkn_trap_kind kind) {
    static const char *const names[] = {
        [RKN_TRAP_NONE] = "no fault",
        [RKN_TRAP_NULL_READ] = "null pointer read",
        [RKN_TRAP_NULL_WRITE] = "null pointer write",
        [RKN_TRAP_BAD_READ] = "bad pointer read",
        [RKN_TRAP_BAD_WRITE] = "bad pointer write",
        [RKN_TRAP_BAD_POINTER] = "bad pointer",
        [RKN_TRAP_BAD_CALL] = "call through a bad function pointer",
        [RKN_TRAP_DIVISION] = "division by zero",
        [RKN_TRAP_ILLEGAL] = "illegal instruction",
        [RKN_TRAP_ASSERTION] = "failed assertion",
        [RKN_TRAP_ABORT] = "abort",
        [RKN_TRAP_STACK_OVERFLOW] = "stack overflow",
        [RKN_TRAP_STACK_SMASHED] = "smashed stack",
        [RKN_TRAP_HEAP_DAMAGED] = "bad free or damaged heap",
        [RKN_TRAP_OVERRUN] = "overrun of the state",
        [RKN_TRAP_HANG] = "endless loop",
    };
    return (size_t)kind < RKN_COUNT(names) ? names[kind] : "fault";
}

bool trap_origin(uintptr_t address, rkn_code_origin *origin, size_t size) {
    Dl_info info;
    void *found = NULL;
    if (!dladdr1((const void *)address, &info, &found, RTLD_DL_LINKMAP) || !found) return false;
    const struct link_map *object = found;
    rkn_code_origin whole = {info.dli_fname, info.dli_sname, address - object->l_addr};
    RKN_WRITE_OUT(origin, size, whole);
    return true;
}
