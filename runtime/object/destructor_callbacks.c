// A list of destructor callbacks, the newest first.
#include "runtime/object/destructor_callbacks.h"

#include "runtime/object/error.h"
#include "support/allocate.h"

cl_int destructor_callback_add(void *object, DestructorCallback **list, AnyCallback callback, void *user_data) {
    DestructorCallback *farewell = allocate(sizeof *farewell);
    if (!farewell) return OUT_OF_MEMORY(object);
    object_lock(object);
    *farewell = (DestructorCallback){callback, user_data, *list};
    *list = farewell;
    object_unlock(object);
    return CL_SUCCESS;
}

bool destructor_callback_take(DestructorCallback **list, DestructorCallback *farewell) {
    if (!*list) return false;
    *farewell = **list;
    deallocate(*list);
    *list = farewell->next;
    return true;
}
