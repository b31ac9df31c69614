// The entry points for sharing with OpenGL and EGL, which WeftCL does not support. Each returns an error and says why.
#include "runtime/object/error.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

#define NO_GRAPHICS "sharing with OpenGL or EGL is not supported"

static cl_int refuse(const void *handle, ObjectType type, cl_int code, const char *reason) {
    REQUIRE_HANDLE(handle, type);
    return FAIL(handle, code, "%s", reason);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int *errcode_ret) {
    ENTER();
    set_error(errcode_ret, refuse(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT, NO_GRAPHICS));
    return NULL;
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                               cl_GLuint texture, cl_int *errcode_ret) {
    ENTER();
    set_error(errcode_ret, refuse(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT, NO_GRAPHICS));
    return NULL;
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                               cl_GLuint texture, cl_int *errcode_ret) {
    ENTER();
    set_error(errcode_ret, refuse(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT, NO_GRAPHICS));
    return NULL;
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer, cl_int *errcode_ret) {
    ENTER();
    set_error(errcode_ret, refuse(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT, NO_GRAPHICS));
    return NULL;
}

cl_int clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type, cl_GLuint *gl_object_name) {
    ENTER();
    return refuse(memobj, OBJECT_MEMORY, CL_INVALID_GL_OBJECT, NO_GRAPHICS);
}

cl_int clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info param_name, size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret) {
    ENTER();
    return refuse(memobj, OBJECT_MEMORY, CL_INVALID_GL_OBJECT, NO_GRAPHICS);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue command_queue, cl_uint num_objects, const cl_mem *mem_objects,
                                 cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
    ENTER();
    return refuse(command_queue, OBJECT_QUEUE, CL_INVALID_CONTEXT, NO_GRAPHICS);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue command_queue, cl_uint num_objects, const cl_mem *mem_objects,
                                 cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
    ENTER();
    return refuse(command_queue, OBJECT_QUEUE, CL_INVALID_CONTEXT, NO_GRAPHICS);
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info param_name,
                             size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
    ENTER();
    return FAIL(NULL, CL_INVALID_OPERATION, NO_GRAPHICS);
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *errcode_ret) {
    ENTER();
    set_error(errcode_ret, refuse(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT, NO_GRAPHICS));
    return NULL;
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                             cl_GLuint texture, cl_int *errcode_ret) {
    ENTER();
    set_error(errcode_ret, refuse(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT, NO_GRAPHICS));
    return NULL;
}

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR egldisplay, CLeglImageKHR eglimage,
                               cl_mem_flags flags, const cl_egl_image_properties_khr *properties, cl_int *errcode_ret) {
    ENTER();
    set_error(errcode_ret, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION, NO_GRAPHICS));
    return NULL;
}

cl_int clEnqueueAcquireEGLObjectsKHR(cl_command_queue command_queue, cl_uint num_objects, const cl_mem *mem_objects,
                                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                     cl_event *event) {
    ENTER();
    return refuse(command_queue, OBJECT_QUEUE, CL_INVALID_OPERATION, NO_GRAPHICS);
}

cl_int clEnqueueReleaseEGLObjectsKHR(cl_command_queue command_queue, cl_uint num_objects, const cl_mem *mem_objects,
                                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                     cl_event *event) {
    ENTER();
    return refuse(command_queue, OBJECT_QUEUE, CL_INVALID_OPERATION, NO_GRAPHICS);
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                                     cl_int *errcode_ret) {
    ENTER();
    set_error(errcode_ret, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION, NO_GRAPHICS));
    return NULL;
}

// NOLINTEND(misc-unused-parameters)
