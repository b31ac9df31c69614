// The clock_read_* functions of cl_khr_kernel_clock, which libclc lacks. They read the processor's cycle counter. That
// runs in step on all cores, so one clock serves every scope.
#include "builtins/overloads.h"

#define CLOCK(scope)                                                                                                   \
    OVERLOAD ulong clock_read_##scope(void) { return __builtin_readcyclecounter(); }                                   \
    OVERLOAD uint2 clock_read_hilo_##scope(void) {                                                                     \
        ulong ticks = clock_read_##scope();                                                                            \
        return (uint2)((uint)ticks, (uint)(ticks >> 32));                                                              \
    }
CLOCK(device)
CLOCK(work_group)
CLOCK(sub_group)
