// Unloads a module's kernels and variables when the module is destroyed.
#include "runtime/program/loaded_code.h"

#include "runtime/object/object.h"
#include "support/allocate.h"

void variants_unload(Variants *variants) {
    for (size_t slot = 0; slot <= VARIANT_LIMIT && variants->compiled[slot]; slot++) {
        shared_object_unload(&variants->compiled[slot]->object);
        deallocate(variants->compiled[slot]);
    }
}

void variables_unload(Variables *list) {
    for (Variables *variables = list, *next; variables; variables = next) {
        next = variables->next;
        shared_object_unload(&variables->object);
        object_drop(variables->device);
        deallocate(variables);
    }
}
