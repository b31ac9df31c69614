// The platform, device, context and queue that every test uses, and short forms of the common OpenCL calls. Each fails
// the test on an error, except those named try_*.
#pragma once

#include "runtime/object/opencl.h"

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue; // In order.

// Sets the four objects above, and fails unless the platform is WeftCL.
void start_opencl(void);
// Makes `context` and `queue` anew, with a property.
void restart_opencl_with(cl_context_properties name, cl_context_properties value);
void stop_opencl(void);
// These skip the test. Call them in a TEST before it creates any object.
void skip_unless(bool can_run);
void skip_on_one_core(void);
// Does skip_on_one_core, and gives the number of compute units that sub-devices can share.
cl_uint units_to_divide(void);

// A function that is looked up by name, with its own type: OK(EXTENSION(clMemFreeINTEL)(context, pointer)).
#define EXTENSION(name) ((__typeof__(&name))extension_function(#name))
void *extension_function(const char *name);

// The latest reason that the driver sent to the context's callback.
const char *last_error_reason(void);

void expect_status_at(const char *file, int line, const char *call, cl_int got, cl_int want);
#define EXPECT(call, status) expect_status_at(__FILE__, __LINE__, #call, call, status)
#define OK(call) expect_status_at(__FILE__, __LINE__, #call, call, CL_SUCCESS)

// These call a function whose last parameter, left out here, receives the status: NEW(clCreateKernel, program, "k").
#define CREATE_WITH_STATUS(status, create, ...)                                                                        \
    ({                                                                                                                 \
        cl_int status_ = 1;                                                                                            \
        __auto_type created_ = create(__VA_ARGS__, &status_);                                                          \
        expect_status_at(__FILE__, __LINE__, #create, status_, status);                                                \
        created_;                                                                                                      \
    })
#define NEW(create, ...) CREATE_WITH_STATUS(CL_SUCCESS, create, __VA_ARGS__)
#define EXPECT_REFUSED(status, create, ...) assert_null(CREATE_WITH_STATUS(status, create, __VA_ARGS__))

// A query's fixed-size answer: INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT). Checks the size too.
#define INFO(type, query, ...)                                                                                         \
    ({                                                                                                                 \
        type answer_;                                                                                                  \
        size_t answer_size_ = 0;                                                                                       \
        OK(query(__VA_ARGS__, sizeof(type), &answer_, &answer_size_));                                                 \
        assert_int_equal(answer_size_, sizeof(type));                                                                  \
        answer_;                                                                                                       \
    })
#define DEVICE_INFO(type, name) INFO(type, clGetDeviceInfo, device, name)

// The sub-group size of a kernel that requires none.
size_t default_sub_group_size(void);

// A query's text answer, which the caller frees.
#define INFO_TEXT(query, ...)                                                                                          \
    ({                                                                                                                 \
        size_t text_size_ = 0;                                                                                         \
        OK(query(__VA_ARGS__, 0, NULL, &text_size_));                                                                  \
        char *text_ = calloc(text_size_ + 1, 1);                                                                       \
        OK(query(__VA_ARGS__, text_size_, text_, NULL));                                                               \
        text_;                                                                                                         \
    })

// Kernel text without quotes. It becomes a single line, so it cannot hold preprocessor directives.
#define SOURCE(...) #__VA_ARGS__

cl_program load_program(const char *source);
cl_int try_build(cl_program program, const char *options);
char *build_log(cl_program program);                               // The caller frees it.
cl_program build_program(const char *source, const char *options); // Shows the log on failure.
cl_kernel build_kernel(const char *source, const char *options);   // The source's only kernel.

cl_mem make_buffer(size_t size, const void *content); // Zeroed if content is NULL.
void read_buffer(cl_mem buffer, void *to, size_t size);

// What these return is released when the test's body returns.
cl_mem release_later(cl_mem memory);
cl_kernel kernel_for_test(const char *source, const char *options);

// ARG(kernel, 0, buffer) or ARG(kernel, 1, (cl_uint)7): the value's type gives the size.
#define ARG(kernel, index, ...)                                                                                        \
    ({                                                                                                                 \
        __auto_type value_ = (__VA_ARGS__);                                                                            \
        OK(clSetKernelArg(kernel, index, sizeof(__typeof__(value_)), &value_));                                        \
    })
#define LOCAL_ARG(kernel, index, size) OK(clSetKernelArg(kernel, index, size, NULL))

// The non-zero global sizes give the number of dimensions. A local size of zero leaves the choice to the driver.
typedef struct {
    size_t global[3], local[3], offset[3];
} Range;

cl_int try_launch(cl_kernel kernel, Range range);
void launch_range(cl_kernel kernel, Range range); // Waits for the kernel to finish, as the next two do.
void launch(cl_kernel kernel, size_t items, size_t group);
// Launches with a zeroed buffer as argument 0, and copies that buffer to `to`.
void run_kernel(cl_kernel kernel, size_t items, size_t group, void *to, size_t size);

cl_int event_status(cl_event event);
