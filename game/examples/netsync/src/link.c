#include "link.h"

#include <rekindle/world.h>

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_MESSAGE = 65507 };

typedef struct {
    int socket;
    uint16_t peer_port;
    bool tried;
} connection;

// A development block lasts through reloads, unlike a global, and is neither saved nor hashed.
static connection *current(void) {
    rkn_block *block = rkn_world_block(.name = "connection", .type = RKN_TYPE(connection),
                                       .flags = RKN_BLOCK_SINGLE | RKN_BLOCK_DEVELOPMENT);
    rkn_assert(block);
    return block->items;
}

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

bool link_open(bool as_host, uint16_t port) {
    connection *link = current();
    if (link->tried) return link->socket >= 0;
    *link =
        (connection){socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), as_host ? 0 : port, true};
    struct sockaddr_in address = loopback(as_host ? port : 0);
    socklen_t size = sizeof address;
    // A restart forgets the old socket, which still has the port.
    if (port) setsockopt(link->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (link->socket < 0 || bind(link->socket, (struct sockaddr *)&address, size) != 0 ||
        getsockname(link->socket, (struct sockaddr *)&address, &size) != 0) {
        rkn_log_error("cannot open port %u: %s; choose another with --set net.port=N", port, strerror(errno));
        if (link->socket >= 0) close(link->socket);
        link->socket = -1;
        return false;
    }
    if (as_host) rkn_log_info("listening on port %u", ntohs(address.sin_port));
    return true;
}

void link_send(rkn_bytes message) {
    struct sockaddr_in peer = loopback(current()->peer_port);
    if (peer.sin_port)
        sendto(current()->socket, message.data, message.size, 0, (struct sockaddr *)&peer, sizeof peer);
}

rkn_bytes link_receive(void) {
    void *message = rkn_frame_alloc(MAX_MESSAGE);
    struct sockaddr_in from = {0};
    socklen_t from_size = sizeof from;
    ssize_t size =
        message ? recvfrom(current()->socket, message, MAX_MESSAGE, 0, (struct sockaddr *)&from, &from_size)
                : 0;
    if (size <= 0) return (rkn_bytes){"", 0};
    current()->peer_port = ntohs(from.sin_port);
    return (rkn_bytes){message, (size_t)size};
}
