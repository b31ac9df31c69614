#include "compiler/vectorise/cost.h"

#include "compiler/ir/address.h"
#include "compiler/primitives.h"
#include "device/kernel_abi.h"

double memory_cost(const Analysis *analysis) {
    enum { SPACED = 3, GATHERED = 8 };
    double cost = 0;
    FOR_EACH_BLOCK (block, &analysis->flow)
        FOR_EACH_IN_BLOCK (access, block->label) {
            Value pointer = pointer_of(access);
            if (!pointer || space_of(pointer) == SPACE_PRIVATE) continue;
            Shape shape = shape_of(analysis, pointer);
            int64_t size = bytes_of(accessed_type(access)), distance = shape.stride < 0 ? -shape.stride : shape.stride;
            cost += weight_of(block) * (!is_linear(shape) || distance > 4 * size ? GATHERED
                                        : distance > size                        ? SPACED
                                                                                 : 1);
        }
    return cost;
}

// The bits that one lane of the value takes in vector registers. Addresses mostly become 32-bit offsets.
static unsigned lane_bits(const Analysis *analysis, Value value) {
    Type type = LLVMTypeOf(value);
    if (is_linear(shape_of(analysis, value)) || is_pointer(type) || is_void(type)) return 0;
    if (LLVMIsAInsertElementInst(value)) return element_bits(type);
    if (opcode_of(value) == LLVMSExt || opcode_of(value) == LLVMZExt)
        return MIN(32, element_bits(type)) * length_of(type);
    return length_of(type) * (element_bits(type) < 8 ? 32 : element_bits(type));
}

typedef struct Interval {
    unsigned bits, start, end;
} Interval;

// The most bits of a lane that are live at once in a run of blocks. What comes from outside can stay in memory at
// little cost, and counts half.
static unsigned pressure(const Analysis *analysis, const Block *root) {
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
                outside += lane_bits(analysis, used) / 2;
                map_set(arena, &by_value, used, ALLOCATE(arena, Interval, 1));
            }
            Interval *interval = ALLOCATE(arena, Interval, 1);
            *interval = (Interval){lane_bits(analysis, instruction), now, now + 1};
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
} Profile;

static Profile profile(const Analysis *analysis) {
    Profile profile = {.hottest = analysis->flow.blocks[0], .widest_lane = 32};
    double *heat = ALLOCATE(analysis->arena, double, analysis->flow.count);
    bool *has_barrier = ALLOCATE(analysis->arena, bool, analysis->flow.count);
    FOR_EACH_BLOCK (block, &analysis->flow)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            unsigned bits = lane_bits(analysis, instruction);
            for (const Block *loop = block->loop; loop && is_barrier(instruction); loop = loop->parent->loop)
                has_barrier[loop->index] = true;
            profile.size += bits != 0;
            if (LLVMIsABinaryOperator(instruction) || intrinsic_of(instruction))
                profile.widest_lane = MAX(profile.widest_lane, bits);
            if (bits && block->loop) heat[block->loop->index] += weight_of(block);
        }
    FOR_EACH_BLOCK (block, &analysis->flow)
        if (heat[block->index] > profile.heat && !has_barrier[block->index]) {
            profile.hottest = block;
            profile.heat = heat[block->index];
        }
    return profile;
}

unsigned preferred_width(const Analysis *analysis, const Target *target) {
    // Code generation takes time for each register's worth of each instruction.
    enum { REGISTER_INSTRUCTIONS = 1200, MOST_IN_LOOPS = 8, MOST_IN_STRAIGHT_CODE = 2 };
    Profile code = profile(analysis);
    const Block *hottest = code.hottest;
    unsigned bits = MAX(32, pressure(analysis, hottest)),
             most = is_header(hottest) ? MOST_IN_LOOPS : MOST_IN_STRAIGHT_CODE;
    if (visit_of(analysis, hottest)->carried.count) {
        bits += target->has_mask_registers ? 0 : 32;
        most = 4;
    }
    unsigned native = target->vector_bits / 32, width = native;
    // Whole OpenCL vectors fill registers with fewer work-items.
    if (code.widest_lane > 64) width = MAX(1, target->vector_bits / code.widest_lane);
    for (unsigned factor = 2; factor <= most && factor * code.size <= REGISTER_INSTRUCTIONS; factor *= 2)
        if (2 * width * bits <= target->vector_registers * target->vector_bits) width *= 2;
    return MIN(width, WEFT_MAX_WIDTH);
}
