// A layer for the ICD loader that counts launches. It shows, for any driver, whether a library with a silent fallback
// used the device.
#include <CL/cl_layer.h>
#include <string.h>

_Atomic unsigned accepted_launches, refused_launches;
static cl_icd_dispatch driver, layer;

static cl_int count_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                           const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    cl_int error =
        driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count, waits, event);
    ++*(error ? &refused_launches : &accepted_launches);
    return error;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value) memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret) *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret) {
    const cl_uint entries = sizeof layer / sizeof(void *);
    if (num_entries < entries) return CL_INVALID_VALUE;
    layer = driver = *target_dispatch;
    layer.clEnqueueNDRangeKernel = count_launch;
    *num_entries_ret = entries;
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
