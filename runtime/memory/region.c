// Reserve, then commit: memory that grows without moving, between two pages that always fault.
#include "memory.h"

#include <rekindle/log.h>
#include <rekindle/os.h>

#define MAX_REGION_BYTES ((size_t)1 << 40)

static size_t whole_pages(size_t bytes) { return (bytes + RKN_PAGE_SIZE - 1) & ~(RKN_PAGE_SIZE - 1); }

bool region_reserve(region *space, rkn_tag tag, size_t max_bytes) {
    if (max_bytes > MAX_REGION_BYTES) return rkn_fail("%zu bytes is more than can be reserved", max_bytes);
    size_t reserved = whole_pages(max_bytes);
    uint8_t *pages = rkn_os_reserve(reserved + 2 * RKN_PAGE_SIZE);
    if (pages) *space = (region){.base = pages + RKN_PAGE_SIZE, .reserved = reserved, .tag = tag};
    return pages != NULL;
}

static bool commit_exactly(region *space, size_t total) {
    size_t more = total - space->committed;
    if (!heap_charge(space->tag, more, space->ignores_budgets)) return false;
    if (!rkn_os_commit(space->base + space->committed, more)) {
        heap_refund(space->tag, more);
        return false;
    }
    space->committed = total;
    return true;
}

bool region_commit(region *space, size_t bytes) {
    if (bytes <= space->committed) return true;
    if (bytes > space->reserved) {
        rkn_memory_stats owner = {.name = "heap"};
        rkn_memory_read_stats(space->tag, &owner);
        return rkn_fail("out of memory: \"%s\" reserved %zu bytes and needs %zu", owner.name, space->reserved,
                        bytes);
    }
    // Half as much again saves system calls, but is not worth failing a budget for.
    size_t roomy = whole_pages(space->committed + space->committed / 2);
    if (roomy > bytes && roomy <= space->reserved && commit_exactly(space, roomy)) return true;
    return commit_exactly(space, whole_pages(bytes));
}

void region_trim(region *space, size_t bytes) {
    size_t kept = whole_pages(bytes);
    if (kept >= space->committed) return;
    ASAN_UNPOISON_MEMORY_REGION(space->base + kept, space->committed - kept);
    rkn_os_decommit(space->base + kept, space->committed - kept);
    heap_refund(space->tag, space->committed - kept);
    space->committed = kept;
}

void region_release(region *space) {
    if (!space->base) return;
    region_trim(space, 0);
    rkn_os_unreserve(space->base - RKN_PAGE_SIZE, space->reserved + 2 * RKN_PAGE_SIZE);
    *space = (region){0};
}
