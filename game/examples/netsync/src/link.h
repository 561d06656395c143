// Datagrams between two programs on this machine.
#pragma once

#include <rekindle.h>

// A host listens on `port`, or with 0 on any free one, and talks to whoever wrote last. A guest talks to
// `port`. Opening it again does nothing.
bool link_open(bool as_host, uint16_t port);
void link_send(rkn_bytes message);

// Valid during this frame; empty if nothing has come.
rkn_bytes link_receive(void);
