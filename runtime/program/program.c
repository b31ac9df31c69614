// Creates and destroys programs, and finds a device's module, waiting for a build in progress where that is needed.
#include "runtime/program/program.h"

#include "support/allocate.h"

static void destroy_program(void *object) {
    cl_program program = object;
    for (cl_uint i = 0; program->modules && i < program->device_count; i++) object_drop(program->modules[i]);
    for (cl_uint i = 0; program->devices && i < program->device_count; i++) object_drop(program->devices[i]);
    deallocate(program->modules);
    deallocate(program->devices);
    deallocate(program->source);
    deallocate((void *)program->il.data);
    deallocate(program->constants);
}

bool program_device_is_selected(cl_program program, cl_uint device_index, DeviceList list) {
    for (cl_uint i = 0; i < list.count; i++)
        if (device_or_listed_ancestor(list.devices[i], program->devices, program->device_count) ==
            program->devices[device_index])
            return true;
    return !list.devices;
}

cl_program program_create(cl_context context, ProgramOrigin origin, DeviceList devices) {
    if (!devices.devices) devices = (DeviceList){context->device_count, context->devices};
    cl_program program = object_create(sizeof *program, OBJECT_PROGRAM, context, destroy_program);
    if (!program) return NULL;
    program->origin = origin;
    program->device_count = devices.count;
    program->devices = duplicate(devices.devices, devices.count * sizeof(cl_device_id));
    for (cl_uint i = 0; program->devices && i < devices.count; i++) object_hold(devices.devices[i]);
    program->modules = allocate_array(devices.count, sizeof(Module *));
    if (program->devices && program->modules) return program;
    object_drop(program);
    return NULL;
}

int program_find_device(cl_program program, cl_device_id device) {
    for (; object_is(device, OBJECT_DEVICE); device = device->parent)
        for (cl_uint i = 0; i < program->device_count; i++)
            if (program->devices[i] == device) return (int)i;
    return -1;
}

Module *program_module_unlocked(cl_program program, cl_uint device_index) {
    int index = (int)device_index;
    while (index >= 0 && !program->modules[index])
        index = program_find_device(program, program->devices[index]->parent);
    return index < 0 ? NULL : program->modules[index];
}

Module *program_module(cl_program program, cl_uint device_index) {
    object_lock(program);
    Module *module = object_hold(program_module_unlocked(program, device_index));
    object_unlock(program);
    return module;
}

Module *program_finished_module(cl_program program, cl_uint device_index) {
    Module *module = program_module(program, device_index);
    module_await(module);
    return module;
}

static Module *first_in_progress(cl_program program, DeviceList devices) {
    for (cl_uint i = 0; i < program->device_count; i++)
        if (module_status(program->modules[i]) == CL_BUILD_IN_PROGRESS &&
            program_device_is_selected(program, i, devices))
            return program->modules[i];
    return NULL;
}

void program_lock_when_idle(cl_program program, DeviceList devices) {
    object_lock(program);
    for (Module *module; (module = object_hold(first_in_progress(program, devices)));) {
        object_unlock(program);
        module_await(module);
        object_drop(module);
        object_lock(program);
    }
}

static Module *first_executable(cl_program program) {
    for (cl_uint i = 0; i < program->device_count; i++)
        if (module_is_executable(program->modules[i])) return program->modules[i];
    return NULL;
}

Module *program_any_executable(cl_program program) {
    program_lock_when_idle(program, (DeviceList){0});
    Module *module = object_hold(first_executable(program));
    object_unlock(program);
    return module;
}

bool program_attach_kernel(cl_program program) {
    program_lock_when_idle(program, (DeviceList){0});
    bool has_executable = first_executable(program) != NULL;
    program->kernel_count += has_executable;
    object_unlock(program);
    return has_executable;
}

void program_detach_kernel(cl_program program) {
    object_lock(program);
    program->kernel_count--;
    object_unlock(program);
}
