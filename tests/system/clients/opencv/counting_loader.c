// A wrapper of the ICD loader that counts OpenCV's launches and failures. OpenCV silently falls back to its CPU code
// when a build or a launch fails, so a right result alone proves nothing.
#include <CL/cl.h>
#include <dlfcn.h>

int launches, failures;

#define LOADER(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                      void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data) {
    cl_int status = LOADER(clBuildProgram)(program, num_devices, device_list, options, pfn_notify, user_data);
    failures += status != CL_SUCCESS;
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    cl_int status =
        LOADER(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                                       local_work_size, num_events_in_wait_list, event_wait_list, event);
    launches += status == CL_SUCCESS;
    failures += status != CL_SUCCESS;
    return status;
}
