// watch COMMAND...: runs it, then prints its wall time and peak memory. A child
// inherits its parent's peak, so the runner's interpreter cannot measure this itself.

#include "../bench.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    bench_require(argc > 1, "usage: watch COMMAND...");
    double started_ms = bench_now_ms();
    pid_t child = fork();
    bench_require(child >= 0, "cannot fork");
    if (child == 0) {
        execvp(argv[1], argv + 1);
        perror(argv[1]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    bench_require(wait4(child, &status, 0, &usage) == child, "lost the child process");
    printf("\nwall_ms=%.3f peak_kib=%ld\n", bench_now_ms() - started_ms, usage.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
