// Work-group and sub-group barriers, and memory fences. One thread runs a whole work-group, so a fence within the group
// need only restrain the compiler. Only a wider scope needs a fence of the processor. libclc leaves these to the
// target.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

OVERLOAD void atomic_work_item_fence(cl_mem_fence_flags fences, memory_order order, memory_scope scope) {
    if (order == memory_order_relaxed) return;
    bool between_threads =
        (scope == memory_scope_device || scope == memory_scope_all_svm_devices) && (fences & ~CLK_LOCAL_MEM_FENCE) != 0;
    if (!between_threads)
        __atomic_signal_fence(__ATOMIC_ACQ_REL);
    else if (order == memory_order_seq_cst)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    else
        __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

// OpenCL 1 had no scopes, and its programs use these to order what other work-groups see.
OVERLOAD void mem_fence(cl_mem_fence_flags fences) {
    atomic_work_item_fence(fences, memory_order_seq_cst, memory_scope_device);
}

OVERLOAD void read_mem_fence(cl_mem_fence_flags fences) {
    atomic_work_item_fence(fences, memory_order_acquire, memory_scope_device);
}

OVERLOAD void write_mem_fence(cl_mem_fence_flags fences) {
    atomic_work_item_fence(fences, memory_order_release, memory_scope_device);
}

OVERLOAD void barrier(cl_mem_fence_flags fences) { __weft_barrier(fences); }

OVERLOAD void work_group_barrier(cl_mem_fence_flags fences) { __weft_barrier(fences); }

static void fence_if_beyond_group(memory_scope scope) {
    if (scope == memory_scope_device || scope == memory_scope_all_svm_devices) __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

OVERLOAD void work_group_barrier(cl_mem_fence_flags fences, memory_scope scope) {
    fence_if_beyond_group(scope);
    __weft_barrier(fences);
    fence_if_beyond_group(scope);
}

OVERLOAD void sub_group_barrier(UNUSED cl_mem_fence_flags fences) { __weft_sub_group_barrier(); }

OVERLOAD void sub_group_barrier(UNUSED cl_mem_fence_flags fences, memory_scope scope) {
    fence_if_beyond_group(scope);
    __weft_sub_group_barrier();
    fence_if_beyond_group(scope);
}
