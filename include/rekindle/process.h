// Other programs, for tools and development modules. A child reads no input, and what it prints is captured,
// standard output and error together. Any thread, but one at a time for each process.
//
//     const char *arguments[] = {"cc", "--version", NULL};
//     rkn_process *cc = rkn_process_start(.arguments = arguments);
//     if (!cc) return false;
//     rkn_process_wait(&cc, 1, RKN_FOREVER);
//     rkn_log_info("%s", rkn_process_output(cc));
//     rkn_process_close(cc);
#pragma once

#include <rekindle/os.h>

typedef struct rkn_process rkn_process;
typedef struct rkn_claim rkn_claim;

typedef struct {
    const char *const *arguments;   // The program, then its arguments; ends with NULL.
    const char *command;            // Or a line for the system's shell.
    const char *folder;             // Where it runs. NULL: here.
    const char *const *environment; // "NAME=value" on top of this program's own; ends with NULL.
    uint32_t own_group; // Non-zero: closing it ends its children too, and Ctrl+C does not reach it.
    uint32_t reserved;
} rkn_process_desc;

#define RKN_PROCESS_MAX_OUTPUT ((size_t)1 << 20) // What comes after is dropped.
#define RKN_PROCESS_MAX_WAITED 64

typedef struct {
    rkn_process *(*start)(const rkn_process_desc *desc, size_t size);
    size_t (*wait)(rkn_process *const *processes, size_t count, uint64_t timeout_ns);
    int (*status)(const rkn_process *process);
    const char *(*output)(const rkn_process *process);
    void (*close)(rkn_process *process);
    const char *(*find)(const char *program);
    bool (*claim)(const char *path, rkn_claim **claim);
    void (*unclaim)(rkn_claim *claim);
} rkn_process_api;

#define RKN_PROCESS_INTERFACE "rkn.process/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_process, RKN_PROCESS_INTERFACE)

#define rkn_process_start(...) \
    RKN_CALL(rkn_process_start_with, rkn_process_desc, .command = NULL, __VA_ARGS__)
RKN_INLINE rkn_process *rkn_process_start_with(const rkn_process_desc *desc) {
    return rkn_process_table()->start(desc, sizeof *desc);
}

// The position of one that has ended; `count` if none did in time. Null entries are passed over.
RKN_INLINE size_t rkn_process_wait(rkn_process *const *processes, size_t count, uint64_t timeout_ns) {
    return rkn_process_table()->wait(processes, count, timeout_ns);
}

// Its exit status, or 128 plus the signal that ended it; -1 until a wait has seen it end.
RKN_INLINE int rkn_process_status(const rkn_process *process) { return rkn_process_table()->status(process); }

// What it has printed so far. Valid until the next wait.
RKN_INLINE const char *rkn_process_output(const rkn_process *process) {
    return rkn_process_table()->output(process);
}

// Ends it first if it still runs. NULL is ignored.
RKN_INLINE void rkn_process_close(rkn_process *process) { rkn_process_table()->close(process); }

// The absolute path that would be run for this name, interned; NULL if there is none.
RKN_INLINE const char *rkn_process_find(const char *program) { return rkn_process_table()->find(program); }

// Claims the file at `path` against other processes, creating it and setting its time to now. It never waits:
// while another holds the file it succeeds with a null claim. A claim ends with its process at the latest.
RKN_INLINE bool rkn_process_claim(const char *path, rkn_claim **claim) {
    return rkn_process_table()->claim(path, claim);
}

RKN_INLINE void rkn_process_unclaim(rkn_claim *claim) { rkn_process_table()->unclaim(claim); }
