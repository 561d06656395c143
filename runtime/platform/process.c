// Child processes and claims on files, on Linux.
#include <rekindle/containers.h>
#include <rekindle/log.h>
#include <rekindle/process.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define MS 1000000U
#define GRACE_NS (500 * (uint64_t)MS) // Between being asked to end and being killed.

struct rkn_process {
    rkn_buffer output;
    pid_t id;
    int pipe;  // -1 once it has all been read.
    int ended; // Readable when the process ends; -1 on kernels that cannot say.
    int status;
    bool own_group;
};

struct rkn_claim {
    int file;
};

static bool is_program(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

// Links are kept: ccache and clang tell by their name what they should be.
static const char *absolute(const char *path) {
    char here[PATH_MAX];
    if (path[0] == '/' || !getcwd(here, sizeof here)) return rkn_intern(path);
    return rkn_intern_printf("%s/%s", here, path);
}

static const char *find(const char *program) {
    if (strchr(program, '/')) {
        if (is_program(program)) return absolute(program);
        rkn_fail("%s is not a program", program);
        return NULL;
    }
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin"; *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        char path[PATH_MAX];
        int size = snprintf(path, sizeof path, "%.*s/%s", length ? length : 1, length ? at : ".", program);
        if (size < (int)sizeof path && is_program(path)) return absolute(path);
        at += length;
    }
    rkn_fail("no program \"%s\" in PATH", program);
    return NULL;
}

static bool is_set_in(const char *const *variables, const char *variable) {
    size_t name_size = strcspn(variable, "=") + 1;
    for (; variables && *variables; variables++)
        if (strncmp(*variables, variable, name_size) == 0) return true;
    return false;
}

static const char **merge_environment(const char *const *added) {
    size_t count = 1;
    for (char **each = environ; *each; each++) count++;
    for (const char *const *each = added; each && *each; each++) count++;
    const char **merged = rkn_alloc(count * sizeof *merged);
    if (!merged) return NULL;
    count = 0;
    for (char **each = environ; *each; each++)
        if (!is_set_in(added, *each)) merged[count++] = *each;
    for (const char *const *each = added; each && *each; each++) merged[count++] = *each;
    return merged;
}

// Returns an error number.
static int spawn(rkn_process *process, const char *program, const rkn_process_desc *desc, int output) {
    const char *shell[] = {"sh", "-c", desc->command, NULL};
    const char **environment = merge_environment(desc->environment);
    if (!environment) return ENOMEM;

    // The child must not inherit the signals that this thread blocks or ignores.
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, (short)(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                                  (desc->own_group ? POSIX_SPAWN_SETPGROUP : 0)));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (!error) error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error && desc->folder) error = posix_spawn_file_actions_addchdir_np(&actions, desc->folder);
    if (!error)
        error = posix_spawn(&process->id, program, &actions, &attributes,
                            (char *const *)(desc->arguments ? desc->arguments : shell),
                            (char *const *)environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    rkn_free((void *)environment);
    return error;
}

static const char *program_of(const rkn_process_desc *desc) {
    if (desc->arguments && desc->arguments[0]) return find(desc->arguments[0]);
    if (desc->command && !desc->arguments) return "/bin/sh";
    rkn_fail("a process needs .arguments or .command");
    return NULL;
}

static rkn_process *start(const rkn_process_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_process_desc, desc, size, .arguments = NULL);
    const char *program = program_of(desc);
    rkn_process *process = program ? rkn_alloc(sizeof *process) : NULL;
    if (!process) return NULL;

    int ends[2];
    int error = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
    if (!error) {
        error = spawn(process, program, desc, ends[1]);
        close(ends[1]);
        if (error) close(ends[0]);
    }
    if (error) {
        rkn_fail("cannot run %s in %s: %s", program, desc->folder ? desc->folder : ".", strerror(error));
        rkn_free(process);
        return NULL;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    process->pipe = ends[0];
    process->ended = (int)syscall(SYS_pidfd_open, process->id, 0);
    process->status = -1;
    process->own_group = desc->own_group;
    return process;
}

// Bounded, so that a child that never stops printing cannot hold the caller.
static void read_output(rkn_process *process) {
    char chunk[16384];
    for (size_t total = 0; process->pipe >= 0 && total < RKN_PROCESS_MAX_OUTPUT;) {
        ssize_t got = read(process->pipe, chunk, sizeof chunk);
        if (got < 0) return;
        if (got == 0) {
            close(process->pipe);
            process->pipe = -1;
        }
        size_t room = RKN_PROCESS_MAX_OUTPUT - process->output.size;
        rkn_buffer_append(&process->output, chunk, (size_t)got < room ? (size_t)got : room);
        total += (size_t)got;
    }
}

// The end of the pipe would not tell: a daemon that the child left behind may hold it open.
static bool has_ended(rkn_process *process) {
    if (process->status >= 0) return true;
    int status = 0;
    pid_t reaped = waitpid(process->id, &status, WNOHANG);
    read_output(process);
    if (reaped == 0) return false;
    if (reaped < 0)
        process->status = UCHAR_MAX;
    else
        process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return true;
}

static size_t wait_for_any(rkn_process *const *processes, size_t count, uint64_t timeout_ns) {
    rkn_assert(count <= RKN_PROCESS_MAX_WAITED);
    for (uint64_t began = rkn_os_now_ns();;) {
        struct pollfd files[2 * RKN_PROCESS_MAX_WAITED];
        nfds_t file_count = 0;
        uint64_t nap_ms = 1000;
        for (size_t i = 0; i < count; i++) {
            if (!processes[i]) continue;
            if (has_ended(processes[i])) return i;
            files[file_count++] = (struct pollfd){.fd = processes[i]->pipe, .events = POLLIN};
            files[file_count++] = (struct pollfd){.fd = processes[i]->ended, .events = POLLIN};
            if (processes[i]->ended < 0) nap_ms = 1;
        }
        uint64_t waited = rkn_os_now_ns() - began;
        if (file_count == 0 || waited >= timeout_ns) return count;
        uint64_t left_ms = (timeout_ns - waited) / MS + 1;
        poll(files, file_count, (int)(left_ms < nap_ms ? left_ms : nap_ms));
    }
}

static int status_of(const rkn_process *process) { return process->status; }
static const char *output_of(const rkn_process *process) { return rkn_buffer_text(&process->output); }

static void close_process(rkn_process *process) {
    if (!process) return;
    if (!has_ended(process)) {
        // Asked first, so that make and the compiler remove their half-written files.
        pid_t whom = process->own_group ? -process->id : process->id;
        kill(whom, SIGTERM);
        if (wait_for_any(&process, 1, GRACE_NS) != 0) {
            kill(whom, SIGKILL);
            wait_for_any(&process, 1, RKN_FOREVER);
        }
    }
    if (process->pipe >= 0) close(process->pipe);
    if (process->ended >= 0) close(process->ended);
    rkn_buffer_free(&process->output);
    rkn_free(process);
}

static bool claim_file(const char *path, rkn_claim **claim) {
    *claim = NULL;
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) return rkn_fail("cannot create %s: %s", path, strerror(errno));
    if (flock(file, LOCK_EX | LOCK_NB) != 0) {
        int error = errno;
        close(file);
        return error == EWOULDBLOCK || rkn_fail("cannot lock %s: %s", path, strerror(error));
    }
    *claim = rkn_alloc(sizeof **claim);
    if (!*claim) {
        close(file);
        return false;
    }
    futimens(file, NULL);
    (*claim)->file = file;
    return true;
}

static void unclaim(rkn_claim *claim) {
    if (!claim) return;
    close(claim->file);
    rkn_free(claim);
}

const rkn_process_api process_table = {
    .start = start,
    .wait = wait_for_any,
    .status = status_of,
    .output = output_of,
    .close = close_process,
    .find = find,
    .claim = claim_file,
    .unclaim = unclaim,
};
