// The callbacks that the application wants when a context or a memory object is destroyed.
#pragma once

#include "runtime/object/opencl.h"

// Cast to and from the callback's own type.
typedef void (*AnyCallback)(void);

typedef struct Farewell {
    AnyCallback callback;
    void *user_data;
    struct Farewell *next;
} Farewell;

// `list` belongs to `object`.
cl_int farewell_add(void *object, Farewell **list, AnyCallback callback, void *user_data);

// Takes out the newest. False if there is none.
bool farewell_take(Farewell **list, Farewell *farewell);
