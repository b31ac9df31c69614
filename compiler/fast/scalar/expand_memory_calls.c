// Replaces memcpy and memset of a known size, and loads and stores of whole structures, by loads and stores of scalars
// and short vectors. Those are the only accesses that the vectoriser can widen.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/ir/address.h"
#include "compiler/ir/build.h"

#include <string.h>

enum { LARGEST_PIECE = 16, MOST_PIECES = 16 };

static unsigned argument_alignment(Value call, unsigned index) {
    LLVMAttributeRef stated =
        LLVMGetCallSiteEnumAttribute(call, index + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
    return stated ? (unsigned)LLVMGetEnumAttributeValue(stated) : 1;
}

static void move_piece(Builder b, Value call, Value offset, unsigned size, unsigned alignment) {
    Type type = size <= 4 ? integer_type(b, 8 * size) : LLVMVectorType(integer_type(b, 32), size / 4);
    Value source = operand(call, 1), piece;
    if (is_pointer(LLVMTypeOf(source)))
        piece = build_load(b, type, build_offset(b, source, offset), alignment);
    else
        piece = LLVMBuildBitCast(b, build_splat(b, source, size), type, "");
    build_store(b, piece, build_offset(b, operand(call, 0), offset), alignment);
}

static void move_in_loop(Builder b, Value call, uint64_t size, unsigned piece) {
    Label before = LLVMGetInstructionParent(call), after = bridge_split_block(call);
    Label body = LLVMInsertBasicBlockInContext(LLVMGetBuilderContext(b), after, "piece");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, body);
    LLVMPositionBuilderAtEnd(b, body);
    Value offset = LLVMBuildPhi(b, integer_type(b, 64), "");
    move_piece(b, call, offset, piece, piece);
    Value next = LLVMBuildNUWAdd(b, offset, constant64(b, piece), "");
    add_incoming(offset, constant64(b, 0), before);
    add_incoming(offset, next, body);
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, constant64(b, (int64_t)size), ""), body, after);
    position_before(b, call);
}

static void expand_call(Builder b, Value call, uint64_t size) {
    unsigned piece = MIN(LARGEST_PIECE, argument_alignment(call, 0));
    if (is_pointer(LLVMTypeOf(operand(call, 1)))) piece = MIN(piece, argument_alignment(call, 1));
    uint64_t done = size / piece > MOST_PIECES ? size - size % piece : 0;
    if (done) move_in_loop(b, call, done, piece);
    for (; done < size; done += piece) {
        while (piece > size - done) piece /= 2;
        move_piece(b, call, constant64(b, (int64_t)done), piece, piece);
    }
}

// Loads the value if `stored` is null.
static Value move_fields(Job *job, Type type, Value stored, Value pointer, unsigned alignment) {
    Builder b = job->builder;
    if (!is_aggregate(type))
        return stored ? build_store(b, stored, pointer, alignment) : build_load(b, type, pointer, alignment);
    Value whole = LLVMGetPoison(type);
    for (unsigned i = 0; i < count_fields(type); i++) {
        uint64_t offset = field_offset(job->target->layout, type, i);
        Value field = move_fields(job, field_of(type, i), stored ? LLVMBuildExtractValue(b, stored, i, "") : NULL,
                                  build_field(b, pointer, (int64_t)offset), alignment_at(alignment, offset));
        if (!stored) whole = LLVMBuildInsertValue(b, whole, field, i, "");
    }
    return whole;
}

static void expand_in_function(Job *job, Value function) {
    FOR_EACH_INSTRUCTION (instruction, function) {
        int64_t size;
        if ((LLVMIsAMemCpyInst(instruction) || LLVMIsAMemSetInst(instruction)) &&
            is_constant_integer(operand(instruction, 2), &size)) {
            position_before(job->builder, instruction);
            expand_call(job->builder, instruction, size);
            LLVMInstructionEraseFromParent(instruction);
        } else if (pointer_of(instruction) && is_aggregate(accessed_type(instruction))) {
            position_before(job->builder, instruction);
            Value stored = LLVMIsAStoreInst(instruction) ? operand(instruction, 0) : NULL;
            Value loaded = move_fields(job, accessed_type(instruction), stored, pointer_of(instruction),
                                       LLVMGetAlignment(instruction));
            if (!stored) LLVMReplaceAllUsesWith(instruction, loaded);
            LLVMInstructionEraseFromParent(instruction);
        }
    }
}

void expand_memory_calls(Job *job) {
    FOR_EACH_FUNCTION (function, job->module) expand_in_function(job, function);
}
