// Gives tests short forms of the calls that record, replay and update command buffers.
#pragma once

#include "tests/harness/test.h"

enum { ITEMS = 256, BYTES = ITEMS * sizeof(cl_int) };

// RECORD(FillBuffer, buffer, ...) gives the status of a command with no properties, wait list or results.
#define RECORD(command, commands, ...)                                                                                 \
    EXTENSION(clCommand##command##KHR)(commands, NULL, NULL, __VA_ARGS__ __VA_OPT__(, ) 0, NULL, NULL, NULL)
#define PROPERTIES(...) ((cl_properties[]){__VA_ARGS__, 0})

cl_command_buffer_khr make_commands(cl_command_buffer_flags_khr flags);
void finalize(cl_command_buffer_khr commands);
void release_commands(cl_command_buffer_khr commands);
cl_command_buffer_state_khr state_of(cl_command_buffer_khr commands);
cl_int try_replay(cl_command_buffer_khr commands, cl_event after); // `after` may be NULL
void replay(cl_command_buffer_khr commands);                       // and waits

// In one dimension. A group of zero leaves the choice to the driver.
cl_mutable_command_khr record_kernel(cl_command_buffer_khr commands, cl_kernel kernel, size_t items, size_t group);
cl_int try_update(cl_command_buffer_khr commands, cl_mutable_dispatch_config_khr config);
cl_int try_update_argument(cl_command_buffer_khr commands, cl_mutable_command_khr command, cl_uint index, size_t size,
                           const void *value);

// Does a[i] = a[i] * scale + add for each global id.
cl_kernel make_scaler(cl_mem a, cl_int scale, cl_int add);

// Checks that element i of a buffer of ITEMS ints is `want`.
#define EXPECT_BUFFER(buffer, want)                                                                                    \
    do {                                                                                                               \
        cl_int content[ITEMS];                                                                                         \
        read_buffer(buffer, content, BYTES);                                                                           \
        EXPECT_EACH(content, ITEMS, want);                                                                             \
    } while (0)
