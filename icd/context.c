// Entry points for contexts.
#include "runtime/context.h"
#include "device/kernel_abi.h"
#include "icd/device.h"
#include "icd/info.h"

// `length` counts the final zero.
static cl_int check_properties(const cl_context_properties *properties, size_t *length, uint32_t *safeguards) {
    *length = *safeguards = 0;
    if (!properties) return CL_SUCCESS;
    const cl_context_properties *property = properties;
    for (; *property; property += 2) {
        for (const cl_context_properties *earlier = properties; earlier < property; earlier += 2)
            REQUIRE(*earlier != *property, NULL, CL_INVALID_PROPERTY, "property 0x%tx is given twice", *property);
        switch (*property) {
        case CL_CONTEXT_PLATFORM:
            REQUIRE(property[1] == (cl_context_properties)the_platform(), NULL, CL_INVALID_PLATFORM,
                    "CL_CONTEXT_PLATFORM is not WeftCL's platform");
            break;
        case CL_CONTEXT_INTEROP_USER_SYNC:
            REQUIRE(property[1] == CL_TRUE || property[1] == CL_FALSE, NULL, CL_INVALID_PROPERTY,
                    "CL_CONTEXT_INTEROP_USER_SYNC is neither CL_TRUE nor CL_FALSE");
            break;
        case OLD_CONTEXT_TERMINATE:
        case CL_CONTEXT_TERMINATE_KHR:
            REQUIRE(property[1] == CL_TRUE || property[1] == CL_FALSE, NULL, CL_INVALID_PROPERTY,
                    "CL_CONTEXT_TERMINATE_KHR is neither CL_TRUE nor CL_FALSE");
            if (property[1]) *safeguards |= WEFT_STOPPABLE;
            break;
        case OLD_CONTEXT_MEMORY_INITIALIZE:
        case CL_CONTEXT_MEMORY_INITIALIZE_KHR:
            REQUIRE(
                !(property[1] & ~(CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR | CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR)),
                NULL, CL_INVALID_PROPERTY, "CL_CONTEXT_MEMORY_INITIALIZE_KHR has unknown bits");
            if (property[1] & CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR) *safeguards |= WEFT_ZERO_LOCAL;
            if (property[1] & CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR) *safeguards |= WEFT_ZERO_PRIVATE;
            break;
        default: return FAIL(NULL, CL_INVALID_PROPERTY, "context property 0x%tx is not supported", *property);
        }
    }
    *length = property - properties + 1;
    return CL_SUCCESS;
}

static cl_int create_context(const cl_context_properties *properties, cl_uint device_count, const cl_device_id *devices,
                             cl_device_type type, ErrorCallback on_error, void *user_data, cl_context *context) {
    size_t property_length;
    uint32_t safeguards;
    TRY(check_properties(properties, &property_length, &safeguards));
    REQUIRE(devices && device_count, NULL, CL_INVALID_VALUE, "no device is given");
    REQUIRE(on_error || !user_data, NULL, CL_INVALID_VALUE, "user_data is given without pfn_notify");
    TRY(check_device_type(type));
    for (cl_uint i = 0; i < device_count; i++) REQUIRE_HANDLE(devices[i], OBJECT_DEVICE);
    TRY(context_create(properties, property_length, devices, device_count, context));
    (*context)->safeguards = safeguards;
    (*context)->on_error = on_error;
    (*context)->user_data = user_data;
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices, const cl_device_id *devices,
                           ErrorCallback pfn_notify, void *user_data, cl_int *errcode_ret) {
    ENTER();
    cl_context context = NULL;
    set_error(errcode_ret,
              create_context(properties, num_devices, devices, CL_DEVICE_TYPE_ALL, pfn_notify, user_data, &context));
    return context;
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                                   ErrorCallback pfn_notify, void *user_data, cl_int *errcode_ret) {
    ENTER();
    cl_context context = NULL;
    cl_device_id device = root_device();
    set_error(errcode_ret, create_context(properties, 1, &device, device_type, pfn_notify, user_data, &context));
    return context;
}

cl_int clRetainContext(cl_context context) {
    ENTER();
    return object_retain(context, OBJECT_CONTEXT);
}

cl_int clReleaseContext(cl_context context) {
    ENTER();
    return object_release(context, OBJECT_CONTEXT);
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size, void *param_value,
                        size_t *param_value_size_ret) {
    ENTER();
    REQUIRE_HANDLE(context, OBJECT_CONTEXT);
    const InfoSink *sink = &(InfoSink){context, param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_CONTEXT_REFERENCE_COUNT: return info_uint(sink, object_reference_count(context));
    case CL_CONTEXT_NUM_DEVICES: return info_uint(sink, context->device_count);
    case CL_CONTEXT_DEVICES:
        return info_bytes(sink, (const void *)context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return info_bytes(sink, context->properties, context->property_length * sizeof *context->properties);
    default: return info_unknown(sink, param_name);
    }
}

cl_int clSetContextDestructorCallback(cl_context context, ContextDestructor pfn_notify, void *user_data) {
    ENTER();
    TRY(context_check_usable(context));
    REQUIRE(pfn_notify, context, CL_INVALID_VALUE, "pfn_notify is NULL");
    return context_add_destructor(context, pfn_notify, user_data);
}

cl_int clTerminateContextKHR(cl_context context) {
    ENTER();
    REQUIRE_HANDLE(context, OBJECT_CONTEXT);
    REQUIRE(context->safeguards & WEFT_STOPPABLE, context, CL_INVALID_OPERATION,
            "the context was not made with CL_CONTEXT_TERMINATE_KHR");
    return terminate_context(context);
}
