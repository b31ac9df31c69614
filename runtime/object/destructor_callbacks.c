// Keeps an object's destructor callbacks in a stack, since OpenCL calls them in the reverse order of registration.
#include "runtime/object/destructor_callbacks.h"

#include "runtime/object/error.h"
#include "support/allocate.h"

cl_int destructor_callback_add(void *object, DestructorCallback **list, AnyCallback callback, void *user_data) {
    DestructorCallback *entry = allocate(sizeof *entry);
    if (!entry) return OUT_OF_MEMORY(object);
    object_lock(object);
    *entry = (DestructorCallback){callback, user_data, *list};
    *list = entry;
    object_unlock(object);
    return CL_SUCCESS;
}

bool destructor_callback_take(DestructorCallback **list, DestructorCallback *entry) {
    if (!*list) return false;
    *entry = **list;
    deallocate(*list);
    *list = entry->next;
    return true;
}
