#include "embed.h"

#include "host.h"
#include "loader/loader.h"

#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern const rkn_module rkn_module_entry;
__attribute__((weak)) int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MAX_WORDS = 96, PATH_RING = 32, KEPT_LOG_BYTES = 1 << 20 };

static void abort_with(const char *message) {
    fprintf(stderr, "%s\n", message);
    abort();
}

void (*engine_on_failure)(const char *message) = abort_with;

static struct {
    char folder[PATH_MAX];
    pid_t owner;
    bool running;
    int status;
    rkn_phase probed_phase;
    void (*probe)(void);
    char log[KEPT_LOG_BYTES]; // Messages, each ended by a zero byte.
    size_t log_size;
    pthread_mutex_t log_lock;
} engine = {.log_lock = PTHREAD_MUTEX_INITIALIZER};

// Valid for the next 31 calls.
static char *join(const char *folder, const char *name) {
    static char ring[PATH_RING][2 * PATH_MAX];
    static size_t next;
    char *path = ring[next++ % PATH_RING];
    snprintf(path, sizeof ring[0], "%s/%s", folder, name);
    return path;
}

const char *build_path(const char *name) {
    static char folder[PATH_MAX];
    if (!folder[0] && !realpath("/proc/self/exe", folder)) engine_on_failure("cannot find this program");
    while (access(join(folder, "engine/include"), F_OK) != 0 && strrchr(folder, '/'))
        *strrchr(folder, '/') = 0;
    return join(folder, name);
}

const char *source_path(const char *name) {
    static char folder[PATH_MAX];
    if (!folder[0] && !realpath(build_path("engine/include/.."), folder))
        engine_on_failure("cannot find the source");
    return join(folder, name);
}

static int remove_visited(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void clean_up(void) {
    if (engine.owner == getpid()) nftw(engine.folder, remove_visited, 16, FTW_DEPTH | FTW_PHYS);
}

const char *engine_path(const char *name) {
    if (!engine.folder[0]) {
        const char *root = getenv("TMPDIR");
        snprintf(engine.folder, sizeof engine.folder, "%s/rekindle-test-XXXXXX", root ? root : "/tmp");
        if (!mkdtemp(engine.folder)) engine_on_failure("cannot make a temporary folder");
        engine.owner = getpid();
        atexit(clean_up);
    }
    return join(engine.folder, name);
}

void engine_write(const char *name, const void *data, size_t size) {
    char *path = (char *)engine_path(name);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    bool written = file && (size == 0 || fwrite(data, size, 1, file) == 1);
    if (!file || fclose(file) != 0 || !written) engine_on_failure(join("cannot write in the project", name));
}

void engine_write_text(const char *name, const char *text) { engine_write(name, text, strlen(text)); }

static void keep_message(const rkn_log_entry *entry) {
    size_t size = strlen(entry->text) + 1;
    pthread_mutex_lock(&engine.log_lock);
    for (uint32_t i = 0;
         i < (entry->repeats ? entry->repeats : 1) && engine.log_size + size <= KEPT_LOG_BYTES; i++) {
        memcpy(engine.log + engine.log_size, entry->text, size);
        engine.log_size += size;
    }
    pthread_mutex_unlock(&engine.log_lock);
}

unsigned engine_logged(const char *text) {
    if (engine.running) log_flush_repeats();
    unsigned count = 0;
    pthread_mutex_lock(&engine.log_lock);
    for (const char *at = engine.log; at < engine.log + engine.log_size; at += strlen(at) + 1)
        count += strstr(at, text) != NULL;
    pthread_mutex_unlock(&engine.log_lock);
    return count;
}

static void run_probe(void) {
    void (*probe)(void) = engine.probe;
    if (!probe || rkn_loop_phase() != engine.probed_phase) return;
    engine.probe = NULL;
    probe();
}

static const rkn_module probe_module = {
    .abi = RKN_ABI,
    .size = sizeof(rkn_module),
    .name = "probe",
    RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, 1, run_probe}, {RKN_PHASE_BEFORE_STEP, 1, run_probe},
              {RKN_PHASE_STEP_BEGIN, 1, run_probe}, {RKN_PHASE_INIT, 1, run_probe},
              {RKN_PHASE_UI, 1, run_probe}, {RKN_PHASE_TICK, 1, run_probe},
              {RKN_PHASE_STEP_END, 1, run_probe}, {RKN_PHASE_AFTER_STEP, 1, run_probe},
              {RKN_PHASE_DRAW, 1, run_probe}, {RKN_PHASE_FRAME_END, 1, run_probe}),
};

static int gather_words(const char *const *settings, const char **words) {
    static const char *const defaults[] = {"game.name=test",        "modules.render=null",
                                           "modules.audio=null",    "modules.live=none",
                                           "modules.timeline=none", "modules.debug=none"};
    int count = 0;
    words[count++] = "rekindle";
    words[count++] = engine.folder;
    for (size_t i = 0; i < RKN_COUNT(defaults); i++) words[count++] = "--set", words[count++] = defaults[i];
    // A fuzzer must see each crash itself, to keep the input.
    if (LLVMFuzzerTestOneInput) words[count++] = "--set", words[count++] = "modules.fault=none";
    bool windowed = false, attended = false;
    for (; *settings && count + 3 < MAX_WORDS; settings++) {
        bool opens_window = strcmp(*settings, "--windowed") == 0;
        bool attends = strcmp(*settings, "--attended") == 0;
        windowed |= opens_window;
        attended |= attends;
        if (**settings != '-') words[count++] = "--set";
        if (!opens_window && !attends) words[count++] = *settings;
    }
    if (!windowed) words[count++] = "--headless";
    if (!attended) words[count++] = "--ticks=1000000000";
    return count;
}

void engine_start_with(const char *const *settings) {
    if (engine.running) engine_on_failure("the engine starts once in a process");
    setenv("XDG_DATA_HOME", engine_path("home/data"), true);
    setenv("XDG_CONFIG_HOME", engine_path("home/config"), true);
    setenv("XDG_CACHE_HOME", engine_path("home/cache"), true);
    loader_link_host();
    rkn_log_listen("test", keep_message);
    const char *words[MAX_WORDS];
    int count = gather_words(settings, words);
    if (host_start(count, words, &(host_embedding){&rkn_module_entry, build_path(".")}) != STATUS_RUNNING ||
        !loader_start_built_in(&probe_module) || !loop_gather_hooks())
        engine_on_failure("the engine did not start");
    engine.running = true;
    rkn_loop_set_flat_out(true);
    loop_frame();
}

void engine_frames(unsigned count) {
    while (count-- > 0) loop_frame();
}

void engine_frame_with(rkn_phase phase, void (*run)(void)) {
    engine.probed_phase = phase;
    engine.probe = run;
    loop_frame();
    if (engine.probe) engine_on_failure("the frame did not reach that phase");
}

int engine_stop(void) {
    if (!engine.running) return engine.status;
    engine.running = false;
    size_t leaks;
    engine.status = host_stop(STATUS_OK, &leaks);
    if (leaks) engine_on_failure("memory was leaked");
    return engine.status;
}
