// A fault's report. It is made in fixed memory, since the heap may be what has failed.
#pragma once

#include <rekindle/fault.h>

enum { MAX_FRAMES = 2 * RKN_TRAP_FRAMES, MAX_NAME = 128 };

typedef struct {
    rkn_fault fault;
    rkn_trap trap;
    rkn_fault_frame frames[MAX_FRAMES];
    char scene[MAX_NAME];
    char message[1024];
    char text[16384];
    size_t size;
} report;

// Notes the trap and the moment. `scene` is copied.
void report_begin(report *made, const rkn_trap *trap, const char *scene);

// Turns addresses into frames. Finding their source lines reads files and allocates.
void report_find_frames(report *made, bool with_source);

// `outcome` ends the first line: what has been done, and what to do.
void report_compose(report *made, const char *outcome);
void report_append(report *made, const char *format, ...) RKN_PRINTF(2, 3);
