// The argument checks that the entry points for buffers, images and shared virtual memory have in common. check_* only
// checks, locate_* also works out which bytes the arguments mean, and checked_* goes on to enqueue the command.
#pragma once

#include "runtime/memory/memory.h"
#include "runtime/memory/transfer.h"
#include "runtime/object/error.h"
#include "runtime/platform/context.h"

typedef enum MemoryKind { MEMORY_ANY, MEMORY_BUFFER, MEMORY_IMAGE } MemoryKind;

static inline bool has_at_most_one_bit(cl_ulong bits) { return !(bits & (bits - 1)); }

cl_int check_memory(cl_mem memory, MemoryKind kind);
// Checks a queue and a memory object that a command is to use, and that they belong to one context.
cl_int check_operand(cl_command_queue queue, cl_mem memory, MemoryKind kind);

// Checks that the flags are all among `allowed`, and do not contradict each other.
cl_int check_memory_flags(cl_context context, cl_mem_flags flags, cl_mem_flags allowed);
// Checks a new object's flags against its host pointer and its parent, which is valid or NULL.
cl_int check_source(const MemorySource *source);
cl_int check_allocation_size(cl_context context, size_t size);

cl_int check_map_flags(cl_command_queue queue, cl_map_flags flags);
// Checks the flags, and that the object allows the access that they ask for.
cl_int check_map(cl_command_queue queue, cl_mem memory, cl_map_flags flags);
cl_int check_migration_flags(cl_command_queue queue, cl_mem_migration_flags flags);
// In check mode, reports a pointer into SVM of another context.
void check_shared_context(cl_context context, const void *pointer);

// Each of these checks its arguments and, if they are good, describes them in its last parameter.
cl_int locate_range(cl_mem buffer, size_t offset, size_t size, MemorySpan *span);
cl_int locate_host_range(cl_command_queue queue, const void *pointer, size_t size, MemorySpan *span);
// A range of shared memory may be anywhere, but one that begins in a registered allocation must end there too.
cl_int locate_shared(cl_command_queue queue, const void *pointer, size_t size, MemorySpan *span);
// A rectangle in the `size` bytes at `base`, as clEnqueueCopyBufferRect describes one. A pitch of zero means no gaps.
cl_int locate_rectangle(cl_command_queue queue, const void *base, size_t size, const size_t *origin,
                        const size_t *region, size_t row_pitch, size_t slice_pitch, Block *block);
cl_int read_pattern(cl_command_queue queue, const void *bytes, size_t size, MemorySpan to, Pattern *pattern);

// The room that the address space leaves after a host program's pointer.
static inline size_t room_after(const void *pointer) { return UINTPTR_MAX - (uintptr_t)pointer; }

// checked_read or checked_write.
typedef cl_int HostTransfer(const Enqueue *request, MemorySpan host, MemorySpan object);

// These finish the checks and enqueue.
cl_int checked_copy(const Enqueue *request, MemorySpan to, MemorySpan from);
cl_int checked_read(const Enqueue *request, MemorySpan host, MemorySpan object);
cl_int checked_write(const Enqueue *request, MemorySpan host, MemorySpan object);
// These check the queue too.
cl_int checked_shared_copy(const Enqueue *request, void *target, const void *source, size_t size);
cl_int checked_shared_fill(const Enqueue *request, void *target, const void *pattern, size_t pattern_size, size_t size);
