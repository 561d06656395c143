// Cuts the entities that match a query into runs, which a loop walks by adding to its pointers.
#include "state.h"

// A removal throws the rest of a run away, so finding one must not cost much.
enum { LONGEST_RUN = 4096 };

typedef struct {
    column *columns[RKN_MAX_QUERY_TERMS];
    size_t count;
    uint32_t words;
    uint32_t newest;
    bool paged_singly;
} query;

static uint64_t matches_in(const query *self, uint32_t word) {
    uint64_t bits = UINT64_MAX;
    for (size_t i = 0; i < self->count; i++) bits &= self->columns[i]->has[word];
    return bits;
}

// Generations wrap, so this compares distances.
static bool born_since(const query *self, uint32_t index) {
    return scene->generations[index] - self->newest - 1 < scene->census->births - self->newest;
}

// 0 if there is none.
static uint32_t first_match(const query *self, uint32_t from) {
    uint64_t wanted = ~(bit_of(from) - 1);
    for (uint32_t word = from / WORD_BITS; word < self->words; word++, wanted = UINT64_MAX)
        for (uint64_t bits = matches_in(self, word) & wanted; bits; bits &= bits - 1) {
            uint32_t index = word * WORD_BITS + (uint32_t)__builtin_ctzll(bits);
            if (!born_since(self, index)) return index;
        }
    return 0;
}

static bool follows_last_page(const query *self, uint32_t word) {
    for (size_t i = 0; i < self->count; i++) {
        const page *pages = self->columns[i]->pages;
        if (pages[word].row_end != pages[word - 1].row_end + WORD_BITS) return false;
    }
    return true;
}

static uint32_t end_of_run(const query *self, uint32_t first) {
    uint32_t word = first / WORD_BITS;
    uint64_t gaps = ~matches_in(self, word) & ~(bit_of(first) - 1);
    while (!gaps) {
        word++;
        bool goes_on =
            word < self->words && word * WORD_BITS - first < LONGEST_RUN && follows_last_page(self, word);
        gaps = goes_on ? ~matches_in(self, word) : 1;
    }
    uint32_t end = word * WORD_BITS + (uint32_t)__builtin_ctzll(gaps);
    if (scene->census->births == self->newest) return end;
    for (uint32_t index = first + 1; index < end; index++)
        if (born_since(self, index)) return index;
    return end;
}

bool query_next_run(rkn_component *const *terms, size_t count, uint32_t from, rkn_run *run) {
    if (from == 0)
        *run = (rkn_run){.generations = scene->generations,
                         .removals = &scene->removals,
                         .seen = scene->removals,
                         .newest = scene->census->births};
    if (count == 0 || count > RKN_MAX_QUERY_TERMS) return false;

    query self = {.count = count, .words = UINT32_MAX, .newest = run->newest};
    for (size_t i = 0; i < count; i++) {
        column *term = self.columns[i] = column_of(terms[i]);
        if (term->words < self.words) self.words = term->words;
        if (term->page_shift == 0) self.paged_singly = true;
    }
    run->first = first_match(&self, from);
    if (!run->first) return false;

    bool removing = run->seen != scene->removals;
    run->seen = scene->removals;
    run->end = removing || self.paged_singly ? run->first + 1 : end_of_run(&self, run->first);
    for (size_t i = 0; i < count; i++) {
        run->items[i] = column_item(self.columns[i], run->first);
        run->strides[i] = self.columns[i]->stride;
    }
    return true;
}
