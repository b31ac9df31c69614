// Estimates what a function would cost on vector lanes. It looks mainly at the hottest loop, judged by nesting depth,
// and weighs three things: its register pressure, its longest chain of dependent operations, and its share of gathers.
// A wider packet gives the processor more independent chains to overlap, until its values no longer fit in the
// registers.
#include "compiler/analysis/cost.h"

#include "compiler/analysis/induction.h"
#include "compiler/ir/address.h"
#include "compiler/job/primitives.h"
#include "contracts/kernel_abi.h"

#include <stdlib.h>

static bool needs_gather(Shape shape, Value access) {
    return !is_linear(shape) || llabs(shape.stride) > 4ll * bytes_of(accessed_type(access));
}

double memory_cost(const Divergence *analysis, const Target *target) {
    const Costs *costs = &target->costs;
    double cost = 0;
    FOR_EACH_BLOCK (block, &analysis->flow)
        FOR_EACH_IN_BLOCK (access, block->label) {
            Value pointer = pointer_of(access);
            if (!pointer || space_of(pointer) == SPACE_PRIVATE) continue;
            Shape shape = shape_of(analysis, pointer);
            bool is_spaced = llabs(shape.stride) > bytes_of(accessed_type(access));
            cost += weight_of(block) * (needs_gather(shape, access) ? costs->gathered_access
                                        : is_spaced                 ? costs->spaced_access
                                                                    : 1);
        }
    return cost;
}

// The bits that one lane of the value takes in vector registers. Addresses mostly become 32-bit offsets,
// and halves floats.
static unsigned bits_per_lane(const Divergence *analysis, Value value) {
    Type type = LLVMTypeOf(value);
    if (is_linear(shape_of(analysis, value)) || is_pointer(type) || is_void(type)) return 0;
    unsigned bits = element_bits(type) < 8 || has_halves(value) ? 32 : element_bits(type);
    if (LLVMIsAInsertElementInst(value)) return bits;
    if (opcode_of(value) == LLVMSExt || opcode_of(value) == LLVMZExt)
        return MIN(32, element_bits(type)) * length_of(type);
    return length_of(type) * bits;
}

typedef struct Interval {
    unsigned bits, start, end;
} Interval;

// The most bits of a lane that are live at once in a run of blocks. What comes from outside can stay in memory at
// little cost, and counts half.
static unsigned pressure(const Divergence *analysis, const Block *root) {
    Arena *arena = analysis->arena;
    Map by_value = {0};
    List intervals = {0};
    unsigned now = 0, outside = 0;
    FOR_EACH_ENCLOSED (block, &analysis->flow, root)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            for (unsigned i = 0; i < count_operands(instruction); i++) {
                Value used = operand(instruction, i);
                Interval *interval = map_get(&by_value, used);
                if (interval) interval->end = MAX(interval->end, now);
                if (interval || LLVMIsAPHINode(instruction)) continue;
                outside += bits_per_lane(analysis, used) / 2;
                map_set(arena, &by_value, used, ALLOCATE(arena, Interval, 1));
            }
            Interval *interval = ALLOCATE(arena, Interval, 1);
            *interval = (Interval){bits_per_lane(analysis, instruction), now, now + 1};
            map_set(arena, &by_value, instruction, interval);
            list_add(arena, &intervals, interval);
            now++;
        }
    if (is_header(root))
        FOR_EACH_PHI (phi, root->label)
            for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
                if (defines(&analysis->flow, root, LLVMGetIncomingValue(phi, i)))
                    ((Interval *)map_get(&by_value, LLVMGetIncomingValue(phi, i)))->end = now;
    int *change = ALLOCATE(arena, int, now + 1), live = 0, most = 0;
    FOR_EACH (Interval *, interval, intervals) {
        change[interval->start] += (int)interval->bits;
        change[interval->end] -= (int)interval->bits;
    }
    for (unsigned i = 0; i < now; i++) live += change[i], most = MAX(most, live);
    return (unsigned)most + outside;
}

typedef struct Profile {
    const Block *hottest; // a loop's header, or the entry
    double heat;
    unsigned size, widest_lane;
    bool has_barrier;
} Profile;

// At the bounds level, such a loop is the version for work-items that have a fault.
static bool follows_failed_guard(const Block *block) {
    for (; block->parent; block = block->parent)
        if (has_annotation(LLVMGetBasicBlockTerminator(block->parent->label), ANNOTATION_GUARD) &&
            block == block->parent->successors.items[1])
            return true;
    return false;
}

static Profile profile(const Divergence *analysis) {
    Profile profile = {.hottest = analysis->flow.blocks[0], .widest_lane = 32};
    double *heat = ALLOCATE(analysis->arena, double, analysis->flow.count);
    // A loop around a barrier is cut into regions, and one around a compare-and-swap seldom repeats.
    bool *is_cold = ALLOCATE(analysis->arena, bool, analysis->flow.count);
    FOR_EACH_BLOCK (block, &analysis->flow)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            unsigned bits = bits_per_lane(analysis, instruction);
            for (const Block *loop = block->loop; loop && is_barrier(instruction); loop = loop->parent->loop)
                is_cold[loop->index] = true;
            if (block->loop && LLVMIsAAtomicCmpXchgInst(instruction)) is_cold[block->loop->index] = true;
            profile.has_barrier |= is_barrier(instruction);
            profile.size += bits != 0;
            if (LLVMIsABinaryOperator(instruction) || intrinsic_of(instruction))
                profile.widest_lane = MAX(profile.widest_lane, bits);
            if (bits && block->loop) heat[block->loop->index] += weight_of(block);
        }
    FOR_EACH_BLOCK (block, &analysis->flow)
        if (heat[block->index] > profile.heat && !is_cold[block->index] && !follows_failed_guard(block)) {
            profile.hottest = block;
            profile.heat = heat[block->index];
        }
    return profile;
}

// What a loop, or the whole function, is made of.
typedef struct InstructionMix {
    unsigned operations, by_lane, whole_accesses;
    bool diverges; // by more than a bounds check
} InstructionMix;

static InstructionMix mix_of(const Divergence *analysis, const Block *root) {
    InstructionMix mix = {0};
    FOR_EACH_ENCLOSED (block, &analysis->flow, root) {
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            Value pointer = pointer_of(instruction);
            Shape shape = pointer ? shape_of(analysis, pointer) : UNIFORM;
            mix.by_lane += pointer && needs_gather(shape, instruction) && !is_atomic(instruction) &&
                           space_of(pointer) != SPACE_PRIVATE;
            mix.whole_accesses += pointer && !is_uniform(shape) && !needs_gather(shape, instruction);
            mix.operations += !pointer && !LLVMIsAPHINode(instruction) && !LLVMIsACastInst(instruction) &&
                              bits_per_lane(analysis, instruction);
        }
        FOR_EACH (Block *, successor, block->successors)
            if (!encloses(root, successor))
                mix.diverges |=
                    !is_likely_uniform(shape_of(analysis, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->label))));
    }
    return mix;
}

bool is_better_scalar(const Divergence *analysis, const Target *target) {
    InstructionMix mix = mix_of(analysis, profile(analysis).hottest);
    return mix.diverges && mix.by_lane * target->costs.operations_per_gather > mix.operations + 2 * mix.whole_accesses;
}

static bool is_streamed(const Divergence *analysis, const Block *loop, Value access) {
    int64_t step;
    return find_constant_step(analysis, loop, pointer_of(access), &step) && step == bytes_of(accessed_type(access)) &&
           !is_vector(accessed_type(access)) && !is_atomic(access);
}

// A store and another access to the same array may carry a value from one iteration to the next.
static bool may_carry_value(const Block *loop, Value store) {
    FOR_EACH_IN_BLOCK (other, loop->label)
        if (pointer_of(other) && pointer_of(other) != pointer_of(store) && may_alias(store, other)) return true;
    return false;
}

bool streams_along_loop(const Divergence *analysis, const Target *target) {
    const Block *loop = profile(analysis).hottest;
    if (!is_header(loop) || loop->end != loop->index + 1) return false;
    InstructionMix mix = mix_of(analysis, loop);
    if (mix.whole_accesses || mix.by_lane * target->costs.operations_per_gather <= mix.operations) return false;
    FOR_EACH_IN_BLOCK (instruction, loop->label) {
        if (LLVMIsAPHINode(instruction) && !increment_of(&analysis->flow, loop, instruction)) return false;
        if (pointer_of(instruction) && !is_streamed(analysis, loop, instruction)) return false;
        if (LLVMIsAStoreInst(instruction) && may_carry_value(loop, instruction)) return false;
    }
    return true;
}

unsigned items_in_registers(const Divergence *analysis, const Target *target) {
    const Block *hottest = profile(analysis).hottest;
    unsigned mask_bits = !target->has_mask_registers && schedule_of(analysis, hottest)->carried.count ? 32 : 0;
    return target->vector_registers * target->vector_bits / MAX(32, pressure(analysis, hottest) + mask_bits);
}

// In cycles, roughly.
static unsigned latency_of(const Costs *costs, Value instruction) {
    Type element = element_of(LLVMTypeOf(instruction));
    if (opcode_of(instruction) == LLVMFDiv || call_suffix(instruction, "llvm.sqrt") || is_division(instruction))
        return costs->division_latency;
    if (LLVMIsAPHINode(instruction) || LLVMIsABitCastInst(instruction)) return 0;
    return (!is_integer(element) && !LLVMIsASelectInst(instruction)) || opcode_of(instruction) == LLVMMul
               ? costs->arithmetic_latency
               : costs->simple_latency;
}

// The processor overlaps code of up to this many operations with its next iteration.
enum { OVERLAPPED = 50 };

// A chain ends with a short region, because the next packets run that region before this one goes on.
static unsigned longest_chain(const Divergence *analysis, const Costs *costs, const Block *root) {
    Map ready = {0};
    unsigned longest = 0, region_size = 0;
    FOR_EACH_ENCLOSED (block, &analysis->flow, root)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            if (is_barrier(instruction)) {
                if (region_size < OVERLAPPED) ready = (Map){0};
                region_size = 0;
            }
            if (!bits_per_lane(analysis, instruction)) continue;
            region_size++;
            unsigned *time = ALLOCATE(analysis->arena, unsigned, 1);
            for (unsigned i = 0; i < count_operands(instruction); i++) {
                const unsigned *source = map_get(&ready, operand(instruction, i));
                if (source) *time = MAX(*time, *source);
            }
            *time += latency_of(costs, instruction);
            longest = MAX(longest, *time);
            map_set(analysis->arena, &ready, instruction, time);
        }
    return longest;
}

// Code that is too long for the processor to overlap with its next iteration needs other chains of operations
// beside it, even if their values must be spilled.
static unsigned chains_for_latency(const Divergence *analysis, const Costs *costs, const Profile *code,
                                   const InstructionMix *mix) {
    enum { MOST_CHAINS = 4 };
    unsigned by_lane = mix->by_lane * 32 / code->widest_lane; // wide lanes are few
    if (mix->operations < OVERLAPPED || by_lane * OVERLAPPED / 2 > mix->operations) return 1;
    return MIN(MOST_CHAINS,
               (costs->operations_a_cycle * longest_chain(analysis, costs, code->hottest) - 1) / mix->operations + 1);
}

// More independent operations than this gain nothing.
enum { CHAINS_TO_FILL_UNITS = 8 };

// Short loops are bound by latency, and short regions by the cost of each packet.
static unsigned chains_in_registers(const Profile *code, const InstructionMix *mix) {
    enum { SHORT_REGIONS = 30 };
    if (is_header(code->hottest)) return mix->by_lane || mix->diverges ? 4 : CHAINS_TO_FILL_UNITS;
    return code->has_barrier && code->size <= SHORT_REGIONS ? 4 : 2;
}

// Code written for warps splits its id by a constant. Within that many lanes the parts are uniform and strided.
static unsigned shortest_period(const Divergence *analysis) {
    uint64_t shortest = WEFT_MAX_WIDTH;
    FOR_EACH_BLOCK (block, &analysis->flow)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            uint64_t divisor = constant_divisor(instruction);
            if (!divisor || !is_linear(shape_of(analysis, instruction))) continue;
            Shape id = shape_of(analysis, operand(instruction, 0));
            if (id.stride > 0 && is_exact(id) && divisor / id.stride >= SHORTEST_PERIOD)
                shortest = MIN(shortest, divisor / id.stride);
        }
    return (unsigned)shortest;
}

// The bits of one lane's doubles that a loop carries from each iteration to the next.
static unsigned carried_doubles(const Divergence *analysis, const Block *loop) {
    unsigned bits = 0;
    FOR_EACH_PHI (phi, loop->label)
        if (LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMDoubleTypeKind) bits += bits_per_lane(analysis, phi);
    return bits;
}

unsigned preferred_width(const Divergence *analysis, const Target *target) {
    Profile code = profile(analysis);
    InstructionMix mix = mix_of(analysis, code.hottest);
    unsigned native = target->vector_bits / 32, room = items_in_registers(analysis, target);
    bool has_whole_vectors = code.widest_lane > 64;
    // A second chain is worth a few spills.
    if (room < 2 * native && !has_whole_vectors) room += room / 2;
    unsigned most = MIN(native * chains_in_registers(&code, &mix), room);
    // Whole OpenCL vectors fill registers with fewer work-items.
    unsigned width = code.widest_lane > 128 ? MAX(1, target->vector_bits / code.widest_lane) : native;
    // A double takes two registers at the native width. That is too many if the loop's sums alone fill them all.
    if (width == native &&
        width * carried_doubles(analysis, code.hottest) > target->vector_registers * target->vector_bits)
        return width / 2;
    unsigned chains = chains_for_latency(analysis, &target->costs, &code, &mix);
    if (!has_whole_vectors) most = MAX(most, native * MIN(chains, 128 / code.widest_lane));
    if (code.widest_lane > 128) most = MAX(width * chains, MIN(most, width * CHAINS_TO_FILL_UNITS));
    while (2 * width <= most) width *= 2;
    for (unsigned period = shortest_period(analysis); width > period;) width /= 2;
    return width;
}

unsigned affordable_width(const Divergence *analysis, const Target *target) {
    // Code generation takes time for each register's worth of each instruction.
    enum { REGISTER_INSTRUCTIONS = 2000 };
    unsigned size = profile(analysis).size, registers = 1;
    while (registers < WEFT_MAX_WIDTH && 2 * registers * size <= REGISTER_INSTRUCTIONS) registers *= 2;
    return registers * target->vector_bits / 32;
}
