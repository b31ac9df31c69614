// Creates, clones and destroys kernel objects. A kernel is looked up in the module of each of its program's devices,
// and must have the same arguments in all.
#include "runtime/kernel/kernel.h"

#include "runtime/object/error.h"
#include "support/allocate.h"

#include <string.h>

static void destroy_kernel(void *object) {
    cl_kernel kernel = object;
    deallocate(kernel->variants);
    deallocate(kernel->arguments);
    deallocate(kernel->argument_block);
    if (kernel->program) program_detach_kernel(kernel->program);
    object_drop(kernel->program);
}

static bool same_arguments(const KernelDescription *a, const KernelDescription *b) {
    if (a->argument_count != b->argument_count) return false;
    for (size_t i = 0; i < a->argument_count; i++) {
        const ArgumentDescription *x = &a->arguments[i], *y = &b->arguments[i];
        if (x->kind != y->kind || x->offset != y->offset || x->size != y->size || strcmp(x->type_name, y->type_name))
            return false;
    }
    return true;
}

static cl_int find_definitions(cl_kernel kernel, const char *name) {
    cl_program program = kernel->program;
    bool all_agree = true;
    for (cl_uint i = 0; i < program->device_count; i++) {
        const Module *module = program_module_unlocked(program, i);
        if (!module_is_executable(module)) continue;
        Variants *variants = kernel->variants[i] = module_find_kernel(module, name);
        if (variants) variants->has_kernel_object = true;
        if (variants && !kernel->description) kernel->description = variants->description;
        all_agree = all_agree && variants && same_arguments(kernel->description, variants->description);
    }
    REQUIRE(kernel->description, program, CL_INVALID_KERNEL_NAME, "the program has no kernel called %s", name);
    REQUIRE(all_agree, program, CL_INVALID_KERNEL_DEFINITION, "kernel %s differs between the program's devices", name);
    return CL_SUCCESS;
}

static cl_int attach(cl_kernel kernel, cl_program program, const char *name) {
    REQUIRE(program_attach_kernel(program), program, CL_INVALID_PROGRAM_EXECUTABLE,
            "the program has not been built successfully");
    kernel->program = object_hold(program);
    kernel->variants = allocate_array(program->device_count, sizeof(Variants *));
    if (!kernel->variants) return OUT_OF_MEMORY(program);
    TRY(find_definitions(kernel, name));
    kernel->arguments = allocate_array(kernel->description->argument_count, sizeof(Argument));
    kernel->argument_block = allocate(kernel->description->argument_block_size);
    return kernel->arguments && kernel->argument_block ? CL_SUCCESS : OUT_OF_MEMORY(program);
}

cl_int kernel_create(cl_program program, const char *name, cl_kernel *created) {
    cl_kernel kernel = object_create(sizeof *kernel, OBJECT_KERNEL, program->object.context, destroy_kernel);
    if (!kernel) return OUT_OF_MEMORY(program);
    cl_int error = attach(kernel, program, name);
    if (error)
        object_drop(kernel);
    else
        *created = kernel;
    return error;
}

cl_int kernel_clone(cl_kernel kernel, cl_kernel *created) {
    const KernelDescription *description = kernel->description;
    TRY(kernel_create(kernel->program, description->name, created));
    cl_kernel clone = *created;
    memcpy(clone->arguments, kernel->arguments, description->argument_count * sizeof(Argument));
    memcpy(clone->argument_block, kernel->argument_block, description->argument_block_size);
    clone->indirect_accesses = kernel->indirect_accesses;
    return CL_SUCCESS;
}

Variants *kernel_on_device(cl_kernel kernel, cl_device_id device) {
    int index = program_find_device(kernel->program, device);
    return index < 0 ? NULL : kernel->variants[index];
}

uint64_t kernel_local_size(cl_kernel kernel, const KernelDescription *description) {
    uint64_t size = description->local_size;
    for (size_t i = 0; i < description->argument_count; i++)
        if (__builtin_add_overflow(size, kernel->arguments[i].local_size, &size)) return UINT64_MAX;
    return size;
}
