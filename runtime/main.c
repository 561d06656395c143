#include "host.h"

int main(int argc, char **argv) {
    int status = host_start(argc, (const char *const *)argv, NULL);
    if (status == STATUS_RUNNING)
        while (loop_frame()) continue;
    return host_stop(status, NULL);
}
