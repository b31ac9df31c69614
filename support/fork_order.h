// The order in which fork() takes the driver's locks. It takes them in the reverse of the order in which their handlers
// were registered, so these are the priorities of the constructors that register them.
#pragma once

enum {
    FORK_LOCKS_OBJECTS = 101, // the lowest priority that a library may use
    FORK_LOCKS_COMPILER,
    FORK_LOCKS_SLABS,
    FORK_LOCKS_POOLS,
    // Taken first, since a thread that holds it may be waiting for a library's constructor, which may use any other.
    FORK_LOCKS_LOADER,
};
