// Two traps made of page protection: a fence around the game's code, and a watch on a few bytes.
#include "internal.h"

#include "../platform.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>

typedef struct {
    uintptr_t begin, end;
} span;

static span whole_pages(uintptr_t begin, uintptr_t end) {
    uintptr_t mask = platform_page_size() - 1;
    return (span){begin & ~mask, (end + mask) & ~mask};
}

static bool span_holds(span range, uintptr_t address) {
    return address >= range.begin && address < range.end;
}

static void protect(span pages, int rights) {
    mprotect((void *)pages.begin, pages.end - pages.begin, rights);
}

// The fence

static span game_code;
static volatile sig_atomic_t fence_is_up;

static int find_code(struct dl_phdr_info *object, size_t size, void *user) {
    (void)size;
    const span *mapping = user;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t begin = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X) || !span_holds(*mapping, begin))
            continue;
        game_code = whole_pages(begin, begin + segment->p_memsz);
        return 1;
    }
    return 0;
}

void fence_place(uintptr_t begin, uintptr_t end) {
    game_code = (span){0, 0};
    span mapping = {begin, end};
    // A game that is linked into the host would fence in the signal handler too.
    if (!span_holds(mapping, (uintptr_t)fence_place)) dl_iterate_phdr(find_code, &mapping);
}

void fence_raise(void) {
    fence_is_up = game_code.begin != 0;
    if (fence_is_up) protect(game_code, PROT_READ);
}

void fence_lower(void) {
    if (fence_is_up) protect(game_code, PROT_READ | PROT_EXEC);
    fence_is_up = false;
}

bool fence_covers(uintptr_t address) { return span_holds(game_code, address); }

// The watch. Each write to its pages faults, and is then let through for one instruction.

static struct {
    span pages;
    const uint8_t *bytes;
    size_t size;
    uint8_t before[8192];
    uintptr_t writer; // The instruction that is being let through.
} watch;

void watch_begin(rkn_bytes watched) {
    // A debugger would take the single steps for its own.
    if (!cpu_single_step(NULL, false) || watchdog_sees_debugger()) return;
    watch.bytes = watched.data;
    watch.size = watched.size < sizeof watch.before ? watched.size : sizeof watch.before;
    memcpy(watch.before, watch.bytes, watch.size);
    watch.pages = whole_pages((uintptr_t)watch.bytes, (uintptr_t)watch.bytes + watch.size);
    protect(watch.pages, PROT_READ);
}

void watch_end(void) {
    if (watch.bytes) protect(watch.pages, PROT_READ | PROT_WRITE);
    watch.bytes = NULL;
    watch.writer = 0;
}

watch_verdict watch_judge(int signal, const siginfo_t *info, void *context, rkn_trap *trap) {
    if (!watch.bytes) return WATCH_UNRELATED;
    if (signal == SIGSEGV && span_holds(watch.pages, (uintptr_t)info->si_addr)) {
        watch.writer = cpu_instruction(context);
        protect(watch.pages, PROT_READ | PROT_WRITE);
        cpu_single_step(context, true);
        return WATCH_GO_ON;
    }
    if (signal != SIGTRAP || !watch.writer) return WATCH_UNRELATED;
    cpu_single_step(context, false);
    if (memcmp(watch.before, watch.bytes, watch.size) == 0) {
        watch.writer = 0;
        protect(watch.pages, PROT_READ);
        return WATCH_GO_ON;
    }
    trap_backtrace(context, trap);
    trap->frames[0] = watch.writer;
    trap->kind = RKN_TRAP_OVERRUN;
    trap->address = (uintptr_t)watch.bytes;
    return WATCH_HIT;
}
