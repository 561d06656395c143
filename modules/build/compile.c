// Compiles the sources that are out of date, several at once.
#include "builder.h"

typedef struct {
    const char *source;
    words inputs;
} job;

typedef struct {
    rkn_process *processes[RKN_PROCESS_MAX_WAITED]; // NULL: a free place.
    job jobs[RKN_PROCESS_MAX_WAITED];
    size_t places, running;
} workshop;

const char *object_of(const rkn_builder *builder, const char *source) {
    return cache_path(builder, file_name(source), hash_text(0, source), OBJECT_SUFFIX);
}

void compile_command(const rkn_builder *builder, const char *source, words *command) {
    words_add_all(command, builder->compiler.items);
    words_add_all(command, builder->flags.items);
    words_append(command, "-c", shown_path(builder, source), "-o", object_of(builder, source));
}

// Frees `command`.
rkn_process *start_command(const rkn_builder *builder, words *command) {
    // The compiler writes PWD into its debug information if that names the folder, links and all.
    // If it is cancelled at the wrong moment it leaves a temporary file, which then goes with the cache.
    const char *environment[] = {rkn_intern_printf("PWD=%s", builder->project),
                                 rkn_intern_printf("TMPDIR=%s", builder->cache), NULL};
    rkn_process *process = NULL;
    if (!command->failed)
        process = rkn_process_start(.arguments = command->items, .folder = builder->project,
                                    .environment = environment, .own_group = builder->desc.cancelled != NULL);
    words_free(command);
    return process;
}

// `count` if it is cancelled first.
static size_t wait_for_any(rkn_builder *builder, rkn_process *const *processes, size_t count) {
    size_t ended = count;
    while (ended == count && !is_cancelled(builder))
        ended = rkn_process_wait(processes, count, CANCEL_CHECK_NS);
    return ended;
}

bool wait_for(rkn_builder *builder, rkn_process *process) {
    return process && wait_for_any(builder, &process, 1) == 0;
}

static bool start_job(rkn_builder *builder, workshop *shop, const char *source) {
    size_t place = 0;
    while (shop->processes[place]) place++;
    job *work = &shop->jobs[place];
    work->source = source;
    words_free(&work->inputs);

    words command = {0};
    compile_command(builder, source, &command);
    words_append(&command, "-MMD", "-MT", "object", "-MF",
                 rkn_intern_printf("%s.d", object_of(builder, source)));
    const char *preamble = preamble_for(builder, source, &work->inputs);
    if (preamble) words_append(&command, "-include", preamble);
    shop->processes[place] = start_command(builder, &command);
    shop->running += shop->processes[place] != NULL;
    return shop->processes[place] != NULL;
}

static bool finish_job(rkn_builder *builder, workshop *shop, size_t place) {
    job *work = &shop->jobs[place];
    const char *object = object_of(builder, work->source);
    bool compiled = diagnose(builder, shop->processes[place], shown_path(builder, work->source));
    rkn_process_close(shop->processes[place]);
    shop->processes[place] = NULL;
    shop->running--;
    if (!compiled) {
        // The mistake may be in a header that the error does not name.
        const char *cause = rkn_intern(rkn_error());
        read_dependencies(builder, object, &work->inputs);
        rkn_array_each (input, &work->inputs) inputs_add(builder, *input);
        return rkn_fail("%s", cause);
    }
    builder->result.compiled++;

    // A compiler that lists no headers still works; its objects are just never taken as current.
    work->inputs.failed |= !read_dependencies(builder, object, &work->inputs);
    return stamp_write(builder, object, 0, &work->inputs);
}

// After an error no more are started, but those under way finish and are kept.
static bool compile_all(rkn_builder *builder, const words *stale) {
    rkn_cpu_info cpu;
    rkn_os_cpu(&cpu);
    workshop shop = {.places = cpu.cores < RKN_PROCESS_MAX_WAITED ? cpu.cores : RKN_PROCESS_MAX_WAITED};
    if (shop.places == 0) shop.places = 1;

    bool good = true;
    for (size_t next = 0;;) {
        while (good && next < stale->count && shop.running < shop.places)
            good = start_job(builder, &shop, stale->items[next++]);
        if (shop.running == 0) break;
        size_t ended = wait_for_any(builder, shop.processes, shop.places);
        if (ended == shop.places) break;
        good &= finish_job(builder, &shop, ended);
    }
    for (size_t i = 0; i < shop.places; i++) {
        rkn_process_close(shop.processes[i]);
        words_free(&shop.jobs[i].inputs);
    }
    return good && shop.running == 0;
}

bool compile_sources(rkn_builder *builder) {
    words stale = {0};
    rkn_array_each (source, &builder->sources) {
        first_fingerprint(builder, *source);
        if (!stamp_is_current(builder, object_of(builder, *source), 0, NULL)) words_add(&stale, *source);
    }
    bool good = !stale.failed && compile_all(builder, &stale);
    words_free(&stale);
    return good;
}
