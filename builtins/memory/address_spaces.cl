// to_global, to_local, to_private and get_fence, which tell what address space a generic pointer is in. On a CPU all
// spaces share one range of addresses, so these compare the pointer with the bounds of the running thread's local and
// private memory. libclc has none of them.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

// A pointer just past an object's end belongs to the object's space.
static bool is_local(const void *p) {
    return (size_t)p - (size_t)__weft_worker()->local_memory <= __weft_worker()->local_size;
}

static bool is_private(const void *p) {
    return (size_t)p - (size_t)__weft_worker()->private_memory <= __weft_worker()->private_size;
}

// Clang calls these for to_global, to_local and to_private.
global void *__to_global(void *p) { return is_local(p) || is_private(p) ? NULL : (global void *)p; }
local void *__to_local(void *p) { return is_local(p) ? (local void *)p : NULL; }
private
void *__to_private(void *p) { return is_private(p) ? (private void *)p : NULL; }

OVERLOAD cl_mem_fence_flags get_fence(const void *p) {
    return is_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
OVERLOAD cl_mem_fence_flags get_fence(void *p) { return get_fence((const void *)p); }
