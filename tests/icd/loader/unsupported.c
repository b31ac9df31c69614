// Tests that each feature which WeftCL lacks, such as sharing with OpenGL, EGL and Direct3D, gives the proper error.
// The calls go through the dispatch table, as a loader's would.
#include "tests/harness/test.h"

#include <CL/cl_icd.h>

static const cl_icd_dispatch *table(void) { return *(const cl_icd_dispatch **)platform; }

TEST(no_unsupported_feature_is_claimed) {
    char *extensions = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    static const char *const parts[] = {"_gl_", "_egl_", "d3d", "dx9", "attribute_query", "pci_bus"};
    for (size_t i = 0; i < COUNT(parts); i++) CHECK(!strstr(extensions, parts[i]), "%s is claimed", parts[i]);
    free(extensions);
}

TEST(hardware_queries_are_invalid) {
    static const cl_device_info queries[] = {
        CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV,
        CL_DEVICE_WARP_SIZE_NV,
        CL_DEVICE_BOARD_NAME_AMD,
        CL_DEVICE_WAVEFRONT_WIDTH_AMD,
        CL_DEVICE_IP_VERSION_INTEL,
        CL_DEVICE_PAGE_SIZE_QCOM,
        CL_DEVICE_PCI_BUS_INFO_KHR,
    };
    for (size_t i = 0; i < COUNT(queries); i++)
        EXPECT(clGetDeviceInfo(device, queries[i], 0, NULL, &(size_t){0}), CL_INVALID_VALUE);
}

TEST(no_context_shares_with_graphics) {
    enum { D3D10_DEVICE = 0x4014, D3D11_DEVICE = 0x401d };
    static const cl_context_properties names[] = {CL_GL_CONTEXT_KHR, CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR,
                                                  D3D10_DEVICE, D3D11_DEVICE};
    for (size_t i = 0; i < COUNT(names); i++)
        EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateContext, (cl_context_properties[]){names[i], 1, 0}, 1, &device,
                       NULL, NULL);
}

TEST(opengl) {
    EXPECT_REFUSED(CL_INVALID_CONTEXT, table()->clCreateFromGLBuffer, context, 0, 1);
    EXPECT_CONTAINS(last_error_reason(), "OpenGL");
    EXPECT_REFUSED(CL_INVALID_CONTEXT, table()->clCreateFromGLTexture, context, 0, 0, 0, 1);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, table()->clCreateFromGLTexture2D, context, 0, 0, 0, 1);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, table()->clCreateFromGLTexture3D, context, 0, 0, 0, 1);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, table()->clCreateFromGLRenderbuffer, context, 0, 1);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, table()->clCreateEventFromGLsyncKHR, context, NULL);
    cl_mem buffer = make_buffer(4, NULL);
    EXPECT(table()->clGetGLObjectInfo(buffer, NULL, NULL), CL_INVALID_GL_OBJECT);
    EXPECT(table()->clGetGLTextureInfo(buffer, CL_GL_MIPMAP_LEVEL, 0, NULL, NULL), CL_INVALID_GL_OBJECT);
    EXPECT(table()->clEnqueueAcquireGLObjects(queue, 1, &buffer, 0, NULL, NULL), CL_INVALID_CONTEXT);
    EXPECT(table()->clEnqueueReleaseGLObjects(queue, 1, &buffer, 0, NULL, NULL), CL_INVALID_CONTEXT);
    EXPECT(table()->clGetGLContextInfoKHR(NULL, CL_DEVICES_FOR_GL_CONTEXT_KHR, 0, NULL, NULL), CL_INVALID_OPERATION);
    OK(clReleaseMemObject(buffer));
}

TEST(egl) {
    EXPECT_REFUSED(CL_INVALID_OPERATION, table()->clCreateFromEGLImageKHR, context, NULL, NULL, 0, NULL);
    EXPECT_REFUSED(CL_INVALID_OPERATION, table()->clCreateEventFromEGLSyncKHR, context, NULL, NULL);
    EXPECT(table()->clEnqueueAcquireEGLObjectsKHR(queue, 0, NULL, 0, NULL, NULL), CL_INVALID_OPERATION);
    EXPECT(table()->clEnqueueReleaseEGLObjectsKHR(queue, 0, NULL, 0, NULL, NULL), CL_INVALID_OPERATION);
}

// Outside Windows, the headers give these slots of the dispatch table no function types.
TEST(direct3d) {
    cl_mem (*buffer)(cl_context, cl_mem_flags, void *, cl_int *) = table()->clCreateFromD3D10BufferKHR;
    cl_mem (*texture)(cl_context, cl_mem_flags, void *, cl_uint, cl_int *) = table()->clCreateFromD3D11Texture2DKHR;
    cl_mem (*surface)(cl_context, cl_mem_flags, cl_uint, void *, cl_uint, cl_int *) =
        table()->clCreateFromDX9MediaSurfaceKHR;
    EXPECT_REFUSED(CL_INVALID_OPERATION, buffer, context, 0, NULL);
    EXPECT_REFUSED(CL_INVALID_OPERATION, texture, context, 0, NULL, 0);
    EXPECT_REFUSED(CL_INVALID_OPERATION, surface, context, 0, 0, NULL, 0);
    assert_null(clGetExtensionFunctionAddressForPlatform(platform, "clGetDeviceIDsFromD3D11KHR"));
}
