// A list of destructor callbacks, the newest first.
#include "runtime/object/destructor_callbacks.h"

#include "runtime/object/error.h"
#include "support/allocate.h"

cl_int farewell_add(void *object, Farewell **list, AnyCallback callback, void *user_data) {
    Farewell *farewell = allocate(sizeof *farewell);
    if (!farewell) return OUT_OF_MEMORY(object);
    object_lock(object);
    *farewell = (Farewell){callback, user_data, *list};
    *list = farewell;
    object_unlock(object);
    return CL_SUCCESS;
}

bool farewell_take(Farewell **list, Farewell *farewell) {
    if (!*list) return false;
    *farewell = **list;
    deallocate(*list);
    *list = farewell->next;
    return true;
}
