// Each constructor is a kernel that the application cannot see, launched on one work-item.
#include "runtime/constructors.h"

#include "runtime/checked_launch.h"
#include "runtime/error.h"
#include "runtime/promises.h"

bool module_has_constructors(const Module *module) {
    for (size_t i = 0; i < module->reply.block_count; i++)
        if (module->reply.blocks[i].is_constructor) return true;
    return false;
}

static cl_int run_constructor(Variants *variants, cl_context context, Pool *pool) {
    REQUIRE(!variants->description->uses_device_queues, context, CL_INVALID_OPERATION,
            "a constructor of a program-scope variable uses device queues or events, which only a kernel may do");
    Launch launch = {.grid = {.global_size = {1, 1, 1}, .group_size = {1, 1, 1}, .dimensions = 1}};
    WeftVariant variant = variant_of_child(variants, &launch.grid);
    TRY(variants_find(variants, &variant, context, &launch.native));
    launch.grid.variables = variants->module->variables.symbol;
    CheckedLaunch checked;
    if (variants->is_checked) launch.checked = describe_checked_launch(&checked, NULL, variants->description, NULL);
    REQUIRE(launch_run(&launch, pool), context, CL_OUT_OF_RESOURCES, "there is no memory to run the constructors");
    return CL_SUCCESS;
}

cl_int construct_variables(Module *module, cl_context context, Pool *pool) {
    if (module->constructed == module->reply.block_count) return CL_SUCCESS;
    cl_int error = CL_SUCCESS;
    turn_take(&module->constructing);
    while (!error && module->constructed < module->reply.block_count) {
        Variants *variants = &module->variants[module->reply.kernel_count + module->constructed];
        if (variants->description->is_constructor) error = run_constructor(variants, context, pool);
        if (!error) module->constructed++;
    }
    turn_end(&module->constructing);
    return error;
}
