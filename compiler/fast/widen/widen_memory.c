// Widens loads and stores, by the shape of the address. If the lanes' addresses have a short stride, whole vectors are
// moved. If that stride is only a guess, it is tested at run time first. Otherwise the access is a gather or a scatter,
// or goes lane by lane where the processor has none.
//
// Guarantees, for memory that other threads can reach, that no byte is written unless an active lane names it. Nor is
// any byte read, unless it lies between two such bytes or in the same aligned word as one. Private and local memory is
// padded and belongs to this thread, so idle lanes may read it and write it back.
#include "compiler/ir/address.h"

#include "compiler/fast/widen/access.h"

static Access describe(Widener *w, Value instruction) {
    Value pointer = pointer_of(instruction);
    Type type = accessed_type(instruction);
    unsigned size = bytes_of(type);
    AddressSpace space = space_of(pointer);
    if ((is_vector(type) || size < 4) && is_power_of_two(size) && size <= 8 && !is_pointer(element_of(type)))
        type = integer_type(w->b, 8 * size);
    // In an array, an integer of an odd size would be padded. LLVM may load a vector of bits to test one of them.
    if ((is_integer(type) && !is_power_of_two(size)) || element_bits(type) == 1)
        type = LLVMVectorType(integer_type(w->b, 8), size);
    return (Access){.w = w,
                    .instruction = instruction,
                    .type = type,
                    .size = size,
                    .stride = shape(w, pointer).stride,
                    .alignment = alignment_at(LLVMGetAlignment(instruction), size),
                    .is_store = LLVMIsAStoreInst(instruction),
                    .is_linear = is_linear(shape(w, pointer)),
                    .is_certain = has_certain_stride(w->analysis, instruction),
                    .is_thread_owned = space == SPACE_PRIVATE || space == SPACE_LOCAL};
}

static Value inherit(const Access *access, Value instruction) {
    set_metadata(instruction, "tbaa", get_metadata(access->instruction, "tbaa"));
    if (!LLVMIsACallInst(instruction)) LLVMSetVolatile(instruction, LLVMGetVolatile(access->instruction));
    return instruction;
}

Value access_load(const Access *access, Type type, Value pointer) {
    return inherit(access, build_load(access->w->b, type, pointer, MIN(access->alignment, element_bits(type) / 8)));
}

Value access_store(const Access *access, Value value, Value pointer) {
    unsigned alignment = MIN(access->alignment, element_bits(LLVMTypeOf(value)) / 8);
    return inherit(access, build_store(access->w->b, value, pointer, alignment));
}

// A masked store to memory that this thread owns, which writes the idle lanes back as they were. They may lie in a
// neighbouring object. Under this object's alias tag, a store to that neighbour could move between the load and the
// store, and be undone. So neither has a tag.
static void access_store_blended(const Access *access, Value mask, Value value, Value pointer) {
    Value old = access_load(access, LLVMTypeOf(value), pointer);
    // Otherwise the back end turns this into a masked store, which some CPUs take ten times as long over.
    LLVMSetVolatile(old, true);
    Value store = access_store(access, LLVMBuildSelect(access->w->b, mask, value, old, ""), pointer);
    set_metadata(old, "tbaa", NULL);
    set_metadata(store, "tbaa", NULL);
}

// Makes the access with one of LLVM's masked intrinsics.
static Value call_masked(const Access *access, Value pointers, Value mask, Value stored) {
    Widener *w = access->w;
    bool is_indexed = is_vector(LLVMTypeOf(pointers));
    Type type = LLVMVectorType(element_of(access->type), length_of(LLVMTypeOf(mask)));
    Value call = access->is_store ? BUILD_INTRINSIC(w->b, is_indexed ? "llvm.masked.scatter" : "llvm.masked.store",
                                                    LLVMVoidTypeInContext(w->job->context), stored, pointers, mask)
                                  : BUILD_INTRINSIC(w->b, is_indexed ? "llvm.masked.gather" : "llvm.masked.load", type,
                                                    pointers, mask, LLVMConstNull(type));
    LLVMSetInstrParamAlignment(call, 1 + access->is_store, MIN(access->alignment, element_bits(type) / 8));
    return inherit(access, call);
}

// The back end fills mask registers bit by bit for a length that is no power of two, so that goes in pieces.
static Value access_masked(const Access *access, Value pointers) {
    Widener *w = access->w;
    unsigned length = length_of(access->type);
    Value mask = repeat_each(w, mask_vector(w, w->mask), length);
    if (is_power_of_two(length) || !w->target->has_mask_registers)
        return call_masked(access, pointers, mask, access->stored);
    Value pieces[length];
    for (unsigned i = 0; i < length; i++) {
        int first = (int)(i * w->width);
        Value pointer = build_field(w->b, pointers, (int64_t)first * (access->size / length));
        Value stored = access->is_store ? build_slice(w->b, access->stored, first, 1, w->width) : NULL;
        pieces[i] = call_masked(access, pointer, build_slice(w->b, mask, first, 1, w->width), stored);
    }
    return access->is_store ? NULL : build_concatenation(w->b, pieces, length);
}

static Value reverse_lanes(const Access *access, Value vector) {
    unsigned length = length_of(access->type), width = access->w->width;
    int indices[length * width];
    for (unsigned i = 0; i < length * width; i++) indices[i] = (int)((width - 1 - i / length) * length + i % length);
    return build_shuffle(access->w->b, vector, NULL, indices, length * width);
}

// Reads the span in whole registers. The last one is moved back, so as to end with the last lane.
static Value load_spaced(const Access *access, Value pointer) {
    Widener *w = access->w;
    unsigned element_size = element_bits(access->type) / 8, length = length_of(access->type);
    unsigned step = (unsigned)access->stride / element_size, span = (w->width - 1) * step + length;
    unsigned piece = w->target->vector_bits / 8 / element_size;
    while (piece > span) piece /= 2;
    unsigned count = (span + piece - 1) / piece, overlap = count * piece - span;
    Value pieces[count];
    for (unsigned i = 0; i < count; i++)
        pieces[i] = access_load(access, LLVMVectorType(element_of(access->type), piece),
                                build_field(w->b, pointer, (int64_t)MIN(i * piece, span - piece) * element_size));
    int indices[w->width * length];
    for (unsigned i = 0; i < w->width * length; i++) {
        unsigned at = i / length * step + i % length;
        indices[i] = (int)(at < (count - 1) * piece ? at : at + overlap);
    }
    return build_shuffle(w->b, build_concatenation(w->b, pieces, count), NULL, indices, w->width * length);
}

static bool is_contiguous(const Access *access) { return access->is_linear && access->stride == access->size; }

static bool has_short_stride(const Access *access) {
    enum { WIDEST_SPACING = 4, LONGEST_STRIDE = 16 };
    if (!access->is_linear || access->stride == access->size || access->stride == -access->size)
        return access->is_linear;
    return !access->is_store && access->stride >= 0 && access->stride % (element_bits(access->type) / 8) == 0 &&
           access->stride <= MIN(WIDEST_SPACING * access->size, LONGEST_STRIDE);
}

// Makes the access for all lanes, which lie at a short stride from `pointer`.
static Value access_whole_vectors(const Access *access, Value pointer) {
    Widener *w = access->w;
    bool is_reversed = access->stride < 0;
    if (is_reversed) pointer = build_field(w->b, pointer, (w->width - 1) * access->stride);
    if (access->is_store) {
        access_store(access, is_reversed ? reverse_lanes(access, access->stored) : access->stored, pointer);
        return NULL;
    }
    if (!access->stride) return broadcast(w, access_load(access, access->type, pointer));
    if (!is_reversed && !is_contiguous(access)) return load_spaced(access, pointer);
    Value vector = access_load(access, wide_type(w, access->type), pointer);
    return is_reversed ? reverse_lanes(access, vector) : vector;
}

static Value access_lane_by_lane(const Access *access, LaneAddresses addresses, LaneLoopKind kind) {
    Widener *w = access->w;
    if (kind == LANES_UNROLLED && w->mask) {
        Value valid = LLVMBuildExtractElement(w->b, addresses.lanes, first_active_lane(w), "");
        addresses.lanes = blend(w, w->mask, addresses.lanes, broadcast(w, valid));
    }
    LaneLoop loop = plan_lane_loop(w, kind);
    LaneArray pointers = lane_loop_addresses(&loop, &addresses);
    LaneArray values =
        access->is_store ? lane_loop_input(&loop, access->stored, access->type) : lane_loop_output(&loop, access->type);
    while (next_lane(&loop)) {
        Value pointer =
            address_from(w, &addresses, access->size <= 4 ? read_index(&loop, &pointers) : read_lane(&loop, &pointers));
        if (access->is_store)
            access_store(access, read_lane(&loop, &values), pointer);
        else
            write_lane(&loop, &values, access_load(access, access->type, pointer));
    }
    return access->is_store ? NULL : lane_loop_result(&loop, &values);
}

// There is no gather of less than 32 bits. The aligned word around a valid address is on the same page.
static Value gather_from_words(const Access *access, const LaneAddresses *addresses) {
    Widener *w = access->w;
    Builder b = w->b;
    Type integers = LLVMTypeOf(addresses->lanes);
    Value skew = LLVMBuildAnd(b, LLVMBuildPtrToInt(b, addresses->base, element_of(integers), ""), constant32(b, 3), "");
    Value offsets = LLVMBuildAdd(b, LLVMBuildMul(b, addresses->lanes, constant_of(integers, addresses->scale), ""),
                                 broadcast(w, skew), "");
    LaneAddresses words = {build_offset(b, addresses->base, LLVMBuildNeg(b, skew, "")),
                           LLVMBuildAShr(b, offsets, constant_of(integers, 2), ""), 4, true, NULL};
    Access word = *access;
    word.type = element_of(integers);
    Value gathered = access_masked(&word, address_from(w, &words, words.lanes));
    set_metadata(gathered, "tbaa", NULL);
    Value shifts =
        LLVMBuildShl(b, LLVMBuildAnd(b, offsets, constant_of(integers, 3), ""), constant_of(integers, 3), "");
    return LLVMBuildTrunc(b, LLVMBuildLShr(b, gathered, shifts, ""), wide_type(w, access->type), "");
}

static bool can_gather_from_words(const Access *access, const LaneAddresses *addresses) {
    return !access->is_store && is_integer(access->type) && access->size < 4 && access->alignment == access->size &&
           addresses->is_near;
}

static bool has_masked_form(const Access *access) {
    const Target *target = access->w->target;
    return target->has_mask_registers || (target->has_masked_loads && element_bits(access->type) >= 32);
}

static Value access_scattered(const Access *access, LaneAddresses addresses, bool is_rare) {
    Widener *w = access->w;
    // Loads at constant offsets need no index, and beat the gather instruction.
    bool has_instruction =
        access->is_store ? w->target->has_mask_registers : w->target->has_gather && (w->mask || !access->is_certain);
    has_instruction &= is_rare || !w->job->options.tuning.avoids_gathers;
    // On processors without mask registers, gathering words is no faster than a load for each lane, and only less code.
    bool gathers_words = has_instruction && (is_rare || w->target->has_mask_registers);
    if (is_contiguous(access) && access->is_certain && has_masked_form(access))
        return access_masked(access, addresses.base);
    bool gathers_elements = has_instruction && !is_vector(access->type) && access->size >= 4;
    gathers_words = gathers_words && can_gather_from_words(access, &addresses);
    if (!is_rare && (gathers_elements || gathers_words)) w->job->choices.traits |= WEFT_TRAIT_GATHERS;
    if (gathers_elements) return access_masked(access, address_from(w, &addresses, addresses.lanes));
    if (gathers_words) return gather_from_words(access, &addresses);
    return access_lane_by_lane(access, addresses,
                               is_rare || (access->is_store && w->mask) ? LANES_IN_LOOP : LANES_UNROLLED);
}

// Moves whole vectors for the packets that allow it.
static Value access_with_test(const Access *access) {
    Widener *w = access->w;
    Builder b = w->b;
    LaneAddresses addresses = access->is_certain ? (LaneAddresses){0} : lane_addresses(w, access->instruction);
    Value fitting = access->is_certain ? w->mask : active_where(w, lanes_at_stride(w, access->instruction, &addresses));
    Label whole = add_label(b, "whole"), apart = add_label(b, "apart"), done = add_label(b, "");
    build_likely_branch(b, all_lanes(w, fitting), whole, apart);

    LLVMPositionBuilderAtEnd(b, whole);
    Value first = access->is_certain
                      ? first_of(w, pointer_of(access->instruction))
                      : address_from(w, &addresses, LLVMBuildExtractElement(b, addresses.lanes, constant32(b, 0), ""));
    Value results[2] = {access_whole_vectors(access, first)};
    LLVMBuildBr(b, done);

    LLVMPositionBuilderAtEnd(b, apart);
    results[1] =
        access_scattered(access, access->is_certain ? lane_addresses(w, access->instruction) : addresses, true);
    Label ends[] = {whole, LLVMGetInsertBlock(b)};
    LLVMBuildBr(b, done);

    LLVMPositionBuilderAtEnd(b, done);
    if (access->is_store) return NULL;
    Value result = LLVMBuildPhi(b, LLVMTypeOf(results[0]), "");
    LLVMAddIncoming(result, results, ends, 2);
    return result;
}

static Value widen_access(const Access *access) {
    Widener *w = access->w;
    ReportCounts *counts = &w->job->report_counts;
    if (!has_short_stride(access) || !access->is_certain) w->job->choices.traits |= WEFT_TRAIT_IRREGULAR;
    if (!has_short_stride(access)) {
        LaneAddresses addresses = lane_addresses(w, access->instruction);
        if (reads_small_table(access, &addresses)) return look_up_in_registers(access, &addresses);
        *(access->is_store ? &counts->scatters : &counts->gathers) += !w->is_copy;
        return access_scattered(access, addresses, false);
    }
    if (!access->is_certain) {
        counts->tested += !w->is_copy;
        return access_with_test(access);
    }
    if (is_contiguous(access) && !access->is_store) prefetch_ahead(access);
    if (!w->mask || (access->is_thread_owned && !access->is_store))
        return access_whole_vectors(access, first_address(w, access->instruction));
    if (!is_contiguous(access)) return access_with_test(access);
    if (w->target->has_mask_registers || (!access->is_store && has_masked_form(access)))
        return access_masked(access, first_address(w, access->instruction));
    if (!access->is_thread_owned) return access_with_test(access);
    access_store_blended(access, repeat_each(w, w->mask, length_of(access->type)), access->stored,
                         first_address(w, access->instruction));
    return NULL;
}

Value widen_load(Widener *w, Value load) {
    if (is_atomic(load)) return repeat_for_lanes(w, load);
    Access access = describe(w, load);
    return LLVMBuildBitCast(w->b, widen_access(&access), wide_type(w, LLVMTypeOf(load)), "");
}

void widen_store(Widener *w, Value store) {
    Access access = describe(w, store);
    Value pointer = pointer_of(store);
    if (is_uniform(shape(w, pointer)) && !is_vector(accessed_type(store))) {
        Value last = LLVMBuildExtractElement(w->b, vector_of(w, operand(store, 0)), last_active_lane(w), "");
        build_copy(w->b, store, (Value[]){last, first_of(w, pointer)});
    } else if (is_atomic(store) || is_uniform(shape(w, pointer))) {
        repeat_for_lanes(w, store);
    } else {
        access.stored = LLVMBuildBitCast(w->b, vector_of(w, operand(store, 0)), wide_type(w, access.type), "");
        widen_access(&access);
    }
}
