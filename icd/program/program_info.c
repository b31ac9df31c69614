// Implements clGetProgramInfo and clGetProgramBuildInfo.
#include "icd/common/info.h"
#include "runtime/kernel/constructors.h"
#include "runtime/program/program.h"

#include <string.h>

static cl_int answer_binary_sizes(const InfoSink *sink, cl_program program) {
    TRY(info_reserve(sink, program->device_count * sizeof(size_t)));
    size_t *sizes = sink->value;
    for (cl_uint i = 0; sizes && i < program->device_count; i++) {
        Module *module = program_finished_module(program, i);
        sizes[i] = binary_size(module_binary(module));
        object_drop(module);
    }
    return CL_SUCCESS;
}

static cl_int answer_binaries(const InfoSink *sink, cl_program program) {
    TRY(info_reserve(sink, program->device_count * sizeof(unsigned char *)));
    unsigned char **places = sink->value;
    for (cl_uint i = 0; places && i < program->device_count; i++) {
        Module *module = program_finished_module(program, i);
        const Binary *binary = module_binary(module);
        if (places[i] && binary_size(binary)) binary_write(binary, places[i]);
        object_drop(module);
    }
    return CL_SUCCESS;
}

static cl_int answer_kernel_names(const InfoSink *sink, const CompilerReply *reply) {
    size_t size = reply->kernel_count ? 0 : 1;
    for (size_t i = 0; i < reply->kernel_count; i++) size += strlen(reply->kernels[i].name) + 1;
    TRY(info_reserve(sink, size));
    char *names = sink->value, *end = names;
    if (!names) return CL_SUCCESS;
    for (size_t i = 0; i < reply->kernel_count; i++) {
        end = stpcpy(end, reply->kernels[i].name);
        *end++ = ';';
    }
    names[size - 1] = '\0';
    return CL_SUCCESS;
}

static cl_int answer_from_executable(const InfoSink *sink, const Module *module, cl_program_info query) {
    REQUIRE(module, sink->object, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built successfully");
    switch (query) {
    case CL_PROGRAM_NUM_KERNELS: return info_size(sink, module->reply.kernel_count);
    case CL_PROGRAM_KERNEL_NAMES: return answer_kernel_names(sink, &module->reply);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: return info_bool(sink, module_has_constructors(module));
    default: return info_bool(sink, false);
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size, void *param_value,
                        size_t *param_value_size_ret) {
    ENTER();
    REQUIRE_HANDLE(program, OBJECT_PROGRAM);
    InfoSink sink = {program, param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_PROGRAM_REFERENCE_COUNT: return info_uint(&sink, object_reference_count(program));
    case CL_PROGRAM_CONTEXT: return info_pointer(&sink, program->object.context);
    case CL_PROGRAM_NUM_DEVICES: return info_uint(&sink, program->device_count);
    case CL_PROGRAM_DEVICES: return info_bytes(&sink, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE: return info_text(&sink, program->source ? program->source : "");
    case CL_PROGRAM_IL: return info_bytes(&sink, program->il.data, program->il.size);
    case CL_PROGRAM_BINARY_SIZES: return answer_binary_sizes(&sink, program);
    case CL_PROGRAM_BINARIES: return answer_binaries(&sink, program);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: {
        Module *module = program_any_executable(program);
        cl_int error = answer_from_executable(&sink, module, param_name);
        object_drop(module);
        return error;
    }
    default: return info_unknown(&sink, param_name);
    }
}

static cl_int answer_about_build(const InfoSink *sink, const Module *module, cl_program_build_info query) {
    switch (query) {
    case CL_PROGRAM_BUILD_STATUS: return info_int(sink, module_status(module));
    case CL_PROGRAM_BUILD_OPTIONS: return info_text(sink, module ? module->options : "");
    case CL_PROGRAM_BUILD_LOG: return info_text(sink, module_log(module));
    case CL_PROGRAM_BINARY_TYPE: return info_uint(sink, module_binary(module)->type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return info_size(sink, module_is_executable(module) ? module->reply.variables_size : 0);
    default: return info_unknown(sink, query);
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info param_name,
                             size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
    ENTER();
    REQUIRE_HANDLE(program, OBJECT_PROGRAM);
    int index = program_find_device(program, device);
    REQUIRE(index >= 0, program, CL_INVALID_DEVICE, "the device is not one of the program's");
    InfoSink sink = {program, param_value_size, param_value, param_value_size_ret};
    Module *module = program_module(program, (cl_uint)index);
    // The status and the options are answered at once, so that a program can follow a build without blocking.
    if (param_name != CL_PROGRAM_BUILD_STATUS && param_name != CL_PROGRAM_BUILD_OPTIONS) module_await(module);
    cl_int error = answer_about_build(&sink, module, param_name);
    object_drop(module);
    return error;
}
