// Checks the locks and sums that a random kernel left in `Shared`, and recomputes the results of its sub-group
// functions from the calls that it recorded.
#include "tests/system/oracle/harness/checks.h"

#include "tests/harness/test.h"

char *check_shared(const Shared *shared) {
    if (shared->failed_check) return format_text("EXPECT(%u) did not hold", shared->failed_check);
    for (const Guard *guard = shared->guards; guard < shared->guards + GUARD_COUNT; guard++)
        if (guard->tally != guard->expected)
            return format_text("guard %td lost an update: its tally is %#x, not %#x", guard - shared->guards,
                               guard->tally, guard->expected);
    return NULL;
}

typedef struct LaneCall {
    uint64_t key;
    uint32_t sub_group, lane, operand, result;
} LaneCall;

static int compare_calls(const void *first, const void *second) {
    const LaneCall *a = first, *b = second;
    if (a->sub_group != b->sub_group) return a->sub_group < b->sub_group ? -1 : 1;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (int)a->lane - (int)b->lane;
}

static bool are_together(const LaneCall *a, const LaneCall *b) {
    return a->sub_group == b->sub_group && a->key == b->key;
}

static bool is_in_span(Span span, uint32_t caller, uint32_t lane) {
    switch (span) {
    case SPAN_scan_inclusive: return lane <= caller;
    case SPAN_scan_exclusive: return lane < caller;
    case SPAN_clustered: return lane / CLUSTER_SIZE == caller / CLUSTER_SIZE;
    default: return true;
    }
}

static uint32_t combine(Operation operation, uint32_t a, uint32_t b) {
    switch (operation) {
    case OP_add: return a + b;
    case OP_mul: return a * b;
    case OP_min: return a < b ? a : b;
    case OP_max: return a > b ? a : b;
    case OP_and: return a & b;
    case OP_or: return a | b;
    case OP_xor: return a ^ b;
    default: return a;
    }
}

static uint32_t right_result(const LaneCall *together, size_t count, uint32_t caller) {
    Span span = together->key >> 4 & 15;
    Operation operation = together->key & 15;
    const uint32_t starts[] = {[OP_mul] = 1, [OP_min] = ~0u, [OP_and] = ~0u, [OP_first] = together->operand};
    uint32_t result = starts[operation];
    for (size_t i = 0; i < count; i++)
        if (is_in_span(span, caller, together[i].lane)) result = combine(operation, result, together[i].operand);
    return result;
}

static char *check_together(const LaneCall *together, size_t count) {
    unsigned long lanes = 0, place = together->key >> 8;
    for (size_t i = 0; i < count; i++) lanes |= 1ul << together[i].lane;
    for (const LaneCall *call = together; call < together + count; call++) {
        if (call > together && call->lane == call[-1].lane)
            return format_text("lane %u made sub-group call %lu twice on path %#lx", call->lane, place % 1024,
                               place / 1024);
        uint32_t right = right_result(together, count, call->lane);
        if (call->result != right)
            return format_text(
                "sub-group call %lu on path %#lx gave lane %u %#x, not %#x; it should see the lanes %#lx", place % 1024,
                place / 1024, call->lane, call->result, right, lanes);
    }
    return NULL;
}

// Leaves out the sub-groups in which a work-item made more calls than its trace holds.
static size_t gather_calls(const ItemTrace *traces, size_t item_count, LaneCall *calls) {
    bool is_incomplete[MOST_ITEMS] = {false};
    for (size_t i = 0; i < item_count; i++)
        for (size_t j = 0; j < item_count && traces[i].count > MOST_CALLS; j++)
            is_incomplete[j] |= traces[j].sub_group == traces[i].sub_group;
    size_t count = 0;
    for (size_t i = 0; i < item_count; i++)
        for (const Call *call = traces[i].calls; !is_incomplete[i] && call < traces[i].calls + traces[i].count; call++)
            calls[count++] =
                (LaneCall){call->key, traces[i].sub_group, traces[i].lane, call->values >> 32, call->values};
    return count;
}

char *check_traces(ItemTrace *traces, size_t item_count) {
    static LaneCall calls[MOST_ITEMS * MOST_CALLS];
    size_t count = gather_calls(traces, item_count, calls);
    for (size_t i = 0; i < item_count; i++) traces[i].count = 0;
    qsort(calls, count, sizeof *calls, compare_calls);
    char *fault = NULL;
    for (size_t first = 0, end = 0; first < count && !fault; first = end) {
        while (end < count && are_together(&calls[first], &calls[end])) end++;
        fault = check_together(&calls[first], end - first);
    }
    return fault;
}
