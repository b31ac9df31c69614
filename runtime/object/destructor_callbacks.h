// The callbacks that the host program registers to be told when a context or a memory object is destroyed.
#pragma once

#include "runtime/object/opencl.h"

// Cast to and from the callback's own type.
typedef void (*AnyCallback)(void);

typedef struct DestructorCallback {
    AnyCallback callback;
    void *user_data;
    struct DestructorCallback *next;
} DestructorCallback;

// `list` is a field of `object`, whose lock guards it.
cl_int destructor_callback_add(void *object, DestructorCallback **list, AnyCallback callback, void *user_data);

// Removes the newest callback and copies it to `entry`. False if there is none.
bool destructor_callback_take(DestructorCallback **list, DestructorCallback *entry);
