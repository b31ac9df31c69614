// Stores a program's SPIR-V and the values of its specialisation constants. The driver does not parse SPIR-V: it asks
// the compiler to check the module and list its constants.
#include "runtime/program/il.h"

#include "runtime/compiler_client/compiler.h"
#include "runtime/object/error.h"
#include "support/allocate.h"

#include <string.h>

static cl_int take_constants(cl_program program, const CompilerReply *reply) {
    cl_int error = compiler_error(reply, reply->status == COMPILER_UNAVAILABLE ? CL_OUT_OF_RESOURCES : CL_INVALID_VALUE,
                                  CL_INVALID_VALUE);
    REQUIRE(!error, program, error, "%s", reply->log);
    if (!reply->constant_count) return CL_SUCCESS;
    program->constants = duplicate(reply->constants, reply->constant_count * sizeof(Specialisation));
    if (!program->constants) return OUT_OF_MEMORY(program);
    program->constant_count = reply->constant_count;
    return CL_SUCCESS;
}

cl_int il_load(cl_program program, ByteSpan il) {
    CompilerReply reply = compiler_run((CompilerRequest){.kind = REQUEST_INSPECT, .inputs = &il, .input_count = 1});
    cl_int error = take_constants(program, &reply);
    compiler_free_reply(&reply);
    if (error) return error;
    program->il = (ByteSpan){duplicate(il.data, il.size), il.size};
    return program->il.data ? CL_SUCCESS : OUT_OF_MEMORY(program);
}

Specialisation *il_find_constant(cl_program program, cl_uint id) {
    for (size_t i = 0; i < program->constant_count; i++)
        if (program->constants[i].id == id) return &program->constants[i];
    return NULL;
}

void il_set_constant(cl_program program, Specialisation *constant, const void *value) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a short value fills the low bytes");
    object_lock(program);
    memcpy(&constant->value, value, constant->size);
    constant->is_set = true;
    object_unlock(program);
}

Specialisation *il_copy_constants(cl_program program) {
    Specialisation *copy = allocate_array(program->constant_count, sizeof *copy);
    object_lock(program);
    if (copy) memcpy(copy, program->constants, program->constant_count * sizeof *copy);
    object_unlock(program);
    return copy;
}
