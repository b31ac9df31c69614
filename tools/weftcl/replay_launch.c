// Recreates a captured launch through the OpenCL API. Each captured range of bytes becomes a buffer, and an argument
// that is only a part of it becomes a sub-buffer. That works on every driver, so shared virtual memory (SVM) is used
// only where it must be: for a pointer into the middle of a range, or an offset that the device's sub-buffers cannot
// have.
#include "tools/weftcl/replay_launch.h"

#include "runtime/memory/image.h"

typedef struct DeviceMemory {
    bool needs_svm;
    cl_mem_flags access; // those of all its arguments, together
    cl_mem object;
    char *svm;
} DeviceMemory;

static void plan_memories(const ReplayedLaunch *launch) {
    const Capture *capture = launch->capture;
    cl_uint alignment_bits = 0;
    cl.GetDeviceInfo(launch->session->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof alignment_bits, &alignment_bits,
                     NULL);
    for (size_t i = 0; i < capture->argument_count; i++) {
        const CapturedArgument *argument = &capture->arguments[i];
        if (!argument_has_memory(argument)) continue;
        DeviceMemory *memory = &launch->memories[argument->memory];
        bool is_buffer = argument->kind == CAPTURED_BUFFER;
        bool suits_sub_buffer = is_buffer && alignment_bits && argument->offset * 8 % alignment_bits == 0;
        memory->needs_svm |= argument->kind != CAPTURED_IMAGE && argument->offset && !suits_sub_buffer;
        memory->access |= is_buffer ? argument->access : CL_MEM_READ_WRITE;
    }
    for (DeviceMemory *memory = launch->memories; memory < launch->memories + capture->memory_count; memory++)
        if (__builtin_popcountl(memory->access) != 1) memory->access = CL_MEM_READ_WRITE;
}

static cl_mem create_image(cl_context context, const Memory *image, cl_int *status) {
    ImageShape shape = image_shape(image->image_type);
    cl_image_desc description = {.image_type = image->image_type,
                                 .image_width = image->extent[0],
                                 .image_height = shape.dimensions > 1 ? image->extent[1] : 0,
                                 .image_depth = shape.dimensions > 2 ? image->extent[2] : 0,
                                 .image_array_size = shape.is_array ? image->extent[shape.dimensions] : 0,
                                 .num_mip_levels = image->last_level ? image->last_level + 1 : 0};
    if (image->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER &&
        !(description.buffer = cl.CreateBuffer(context, CL_MEM_READ_WRITE, image->input.size, NULL, status)))
        return NULL;
    return cl.CreateImage(context, CL_MEM_READ_WRITE, &image->format, &description, NULL, status);
}

static const char *create_memory(Session *session, const Memory *captured, DeviceMemory *memory) {
    if (memory->needs_svm) {
        cl_device_svm_capabilities svm = 0;
        cl.GetDeviceInfo(session->device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
        if (!svm) return "the arguments' offsets need shared virtual memory, which this device lacks";
        memory->svm = cl.SVMAlloc(session->context, CL_MEM_READ_WRITE, captured->input.size, 0);
        return memory->svm ? NULL : text("cannot allocate %s of shared memory", size_text(captured->input.size));
    }
    cl_int status;
    memory->object = captured->image_type
                         ? create_image(session->context, captured, &status)
                         : cl.CreateBuffer(session->context, memory->access, captured->input.size, NULL, &status);
    return call_failure(session, status, captured->image_type ? "create an image" : "create a buffer");
}

static cl_sampler create_sampler(cl_context context, const CapturedSampler *sampler, cl_int *status) {
    enum { LARGEST_FLOAT_BITS = 0x7f7fffff };
    // Only drivers with mipmaps know the other properties.
    if (sampler->level_filter == CL_FILTER_NEAREST && !sampler->lod_min_bits &&
        sampler->lod_max_bits == LARGEST_FLOAT_BITS)
        return cl.CreateSampler(context, sampler->is_normalised, sampler->addressing, sampler->filter, status);
    const cl_sampler_properties properties[][2] = {{CL_SAMPLER_NORMALIZED_COORDS, sampler->is_normalised},
                                                   {CL_SAMPLER_ADDRESSING_MODE, sampler->addressing},
                                                   {CL_SAMPLER_FILTER_MODE, sampler->filter},
                                                   {CL_SAMPLER_MIP_FILTER_MODE, sampler->level_filter},
                                                   {CL_SAMPLER_LOD_MIN, sampler->lod_min_bits},
                                                   {CL_SAMPLER_LOD_MAX, sampler->lod_max_bits},
                                                   {0}};
    return cl.CreateSamplerWithProperties(context, (const cl_sampler_properties *)properties, status);
}

static cl_int set_memory_argument(const ReplayedLaunch *launch, cl_uint index, const CapturedArgument *argument) {
    const DeviceMemory *memory = &launch->memories[argument->memory];
    if (memory->svm) return cl.SetKernelArgSVMPointer(launch->kernel, index, memory->svm + argument->offset);
    cl_int status = CL_SUCCESS;
    cl_mem object = memory->object;
    bool is_whole = argument->size == launch->capture->memories[argument->memory].input.size;
    if (argument->kind == CAPTURED_BUFFER && !is_whole)
        object = cl.CreateSubBuffer(object, argument->access, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){argument->offset, argument->size}, &status);
    return status ? status : cl.SetKernelArg(launch->kernel, index, sizeof(cl_mem), (void *)&object);
}

static cl_int set_argument(const ReplayedLaunch *launch, cl_uint index) {
    const CapturedArgument *argument = &launch->capture->arguments[index];
    switch (argument->kind) {
    case CAPTURED_VALUE: return cl.SetKernelArg(launch->kernel, index, argument->value.size, argument->value.data);
    case CAPTURED_LOCAL: return cl.SetKernelArg(launch->kernel, index, argument->size, NULL);
    case CAPTURED_NULL: return cl.SetKernelArg(launch->kernel, index, sizeof(cl_mem), (void *)&(cl_mem){NULL});
    case CAPTURED_SAMPLER: {
        cl_int status;
        cl_sampler sampler = create_sampler(launch->session->context, &argument->sampler, &status);
        return status ? status : cl.SetKernelArg(launch->kernel, index, sizeof(cl_sampler), (void *)&sampler);
    }
    default: return set_memory_argument(launch, index, argument);
    }
}

const char *prepare_launch(ReplayedLaunch *launch, Session *session, const Capture *capture, cl_program program) {
    *launch =
        (ReplayedLaunch){session, capture, .memories = zeroed((capture->memory_count + 1) * sizeof(DeviceMemory))};
    cl_int status;
    launch->queue = cl.CreateCommandQueue(session->context, session->device, 0, &status);
    if (status) return call_failure(session, status, "create a queue");
    launch->kernel = cl.CreateKernel(program, capture->kernel, &status);
    const char *failure = call_failure(session, status, "create the kernel");
    plan_memories(launch);
    for (size_t i = 0; !failure && i < capture->memory_count; i++)
        failure = create_memory(session, &capture->memories[i], &launch->memories[i]);
    for (cl_uint i = 0; !failure && i < capture->argument_count; i++)
        failure = call_failure(session, set_argument(launch, i), text("set argument %u", i));
    return failure;
}

typedef enum Direction { TO_DEVICE, FROM_DEVICE } Direction;

static cl_int transfer_image(cl_command_queue queue, cl_mem object, const Memory *image, Direction direction,
                             char *bytes) {
    ImageShape shape = image_shape(image->image_type);
    cl_int status = CL_SUCCESS;
    for (size_t level = 0; !status && level <= image->last_level; level++) {
        size_t origin[4] = {0}, extent[3], size = level_extent(image, level, extent);
        origin[shape.dimensions + shape.is_array] = level;
        status = direction == TO_DEVICE
                     ? cl.EnqueueWriteImage(queue, object, CL_TRUE, origin, extent, 0, 0, bytes, 0, NULL, NULL)
                     : cl.EnqueueReadImage(queue, object, CL_TRUE, origin, extent, 0, 0, bytes, 0, NULL, NULL);
        bytes += size;
    }
    return status;
}

static cl_int transfer(const ReplayedLaunch *launch, size_t index, Direction direction, void *bytes) {
    const Memory *captured = &launch->capture->memories[index];
    const DeviceMemory *memory = &launch->memories[index];
    cl_command_queue queue = launch->queue;
    size_t size = captured->input.size;
    if (captured->image_type) return transfer_image(queue, memory->object, captured, direction, bytes);
    if (direction == TO_DEVICE)
        return memory->svm ? cl.EnqueueSVMMemcpy(queue, CL_TRUE, memory->svm, bytes, size, 0, NULL, NULL)
                           : cl.EnqueueWriteBuffer(queue, memory->object, CL_TRUE, 0, size, bytes, 0, NULL, NULL);
    return memory->svm ? cl.EnqueueSVMMemcpy(queue, CL_TRUE, bytes, memory->svm, size, 0, NULL, NULL)
                       : cl.EnqueueReadBuffer(queue, memory->object, CL_TRUE, 0, size, bytes, 0, NULL, NULL);
}

const char *restore_inputs(const ReplayedLaunch *launch) {
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; !status && i < launch->capture->memory_count; i++)
        status = transfer(launch, i, TO_DEVICE, (void *)launch->capture->memories[i].input.data);
    // A blocking write may return before the device has the bytes, and that time must not count as the kernel's.
    return call_failure(launch->session, status ? status : cl.Finish(launch->queue), "write the inputs");
}

const char *run_launch(const ReplayedLaunch *launch) {
    const Capture *capture = launch->capture;
    cl_int status = cl.EnqueueNDRangeKernel(launch->queue, launch->kernel, capture->dimensions, capture->offset,
                                            capture->global_size, capture->local_size[0] ? capture->local_size : NULL,
                                            0, NULL, NULL);
    return call_failure(launch->session, status ? status : cl.Finish(launch->queue), "launch the kernel");
}

const char *read_back(const ReplayedLaunch *launch, size_t memory, void *bytes) {
    return call_failure(launch->session, transfer(launch, memory, FROM_DEVICE, bytes), "read the outputs");
}
