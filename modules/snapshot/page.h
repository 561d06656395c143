// One page of a patch: which words of 4096 bytes have changed, and their new values.
//
// After the header come, for each changed line of 64 bytes, a 16-bit mask of its changed 32-bit words and
// then those words. A dense page is its bytes as they are.
#pragma once

#include <rekindle/base.h>

enum { PAGE_BYTES = 4096, LINE_BYTES = 64, PAGE_LINES = PAGE_BYTES / LINE_BYTES };

typedef struct {
    uint32_t index; // In its block.
    uint32_t size;  // Of what follows.
    uint64_t lines; // A bit for each changed line; zero if the page is dense.
} page_header;

// The most that one page takes in a patch, and the most that is written while it is made.
#define PAGE_PATCH_MAX (sizeof(page_header) + PAGE_BYTES + (PAGE_LINES + 1) * sizeof(uint32_t))

// Makes `count` pages of `shadow` equal those of `now`, writes those that changed at `out`, and returns
// the end of what it wrote.
typedef uint8_t *page_differ(uint8_t *out, uint8_t *shadow, const uint8_t *now, uint32_t first_index,
                             size_t count);

page_differ page_differ_portable;
page_differ *page_fastest_differ(void);

// Writes the page dense, or nothing if it is all zero.
uint8_t *page_write_whole(uint8_t *out, const uint8_t *page, uint32_t index);

// `body` is what follows the header.
void page_apply(const page_header *header, const uint8_t *body, uint8_t *page);

// Copies the bytes at `offset` of the page, where the patch has them.
void page_peek(const page_header *header, const uint8_t *body, size_t offset, uint8_t *bytes, size_t size);

bool bytes_are_zero(const void *bytes, size_t size);
