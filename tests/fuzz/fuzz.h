// What every target has: start(), which starts the engine, and try_input().
#pragma once

#include <embed.h>

#include <stdlib.h>
#include <string.h>

static void start(void);
static void try_input(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    start();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_input(data, size);
    return 0;
}

// Whether a decoder of the system's may be given any bytes at all; see README.md.
static inline bool tries_libraries(void) { return getenv("FUZZ_LIBRARIES") != NULL; }

// Fills a struct of choices from the front of the input, and the rest of it with zeros.
static inline void take_choices(rkn_bytes *input, void *choices, size_t size) {
    size_t taken = input->size < size ? input->size : size;
    memcpy(memset(choices, 0, size), input->data, taken);
    *input = (rkn_bytes){(const uint8_t *)input->data + taken, input->size - taken};
}
