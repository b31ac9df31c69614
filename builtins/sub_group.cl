// cl_khr_subgroups. A sub-group is one packet of lanes, so its functions are operations on a vector.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

static uint sub_groups_for(uint work_items) { return (work_items + __weft_lane_count() - 1) / __weft_lane_count(); }

#define VOLUME(size) ((uint)(size(0) * size(1) * size(2)))

OVERLOAD uint get_sub_group_id(void) { return __weft_sub_group_id(); }
OVERLOAD uint get_sub_group_local_id(void) { return __weft_lane(); }
OVERLOAD uint get_num_sub_groups(void) { return sub_groups_for(VOLUME(__weft_local_size)); }
OVERLOAD uint get_enqueued_num_sub_groups(void) { return sub_groups_for(VOLUME(__weft_enqueued_local_size)); }
OVERLOAD uint get_max_sub_group_size(void) { return __weft_lane_count(); }

OVERLOAD uint get_sub_group_size(void) {
    return min(__weft_lane_count(), VOLUME(__weft_local_size) - __weft_sub_group_id() * __weft_lane_count());
}

OVERLOAD int sub_group_all(int predicate) { return __weft_ballot(predicate == 0) == 0; }
OVERLOAD int sub_group_any(int predicate) { return __weft_ballot(predicate != 0) != 0; }

// `carrier` is the type that the primitives take for `type`.
#define COLLECTIVES(type, carrier, name, operation, combine)                                                           \
    OVERLOAD type sub_group_reduce_##name(type value) { return __weft_reduce_##carrier(value, operation, 0); }         \
    OVERLOAD type sub_group_scan_exclusive_##name(type value) { return __weft_scan_##carrier(value, operation); }      \
    OVERLOAD type sub_group_scan_inclusive_##name(type value) {                                                        \
        return combine(sub_group_scan_exclusive_##name(value), value);                                                 \
    }

#define SUM(x, y) ((x) + (y))
#define FUNCTIONS(type, carrier, minimum, maximum)                                                                     \
    OVERLOAD type sub_group_broadcast(type value, uint lane) { return __weft_shuffle_##carrier(value, lane); }         \
    COLLECTIVES(type, carrier, add, WEFT_LANE_ADD, SUM)                                                                \
    COLLECTIVES(type, carrier, min, minimum, min)                                                                      \
    COLLECTIVES(type, carrier, max, maximum, max)
FUNCTIONS(int, uint, WEFT_LANE_MIN, WEFT_LANE_MAX)
FUNCTIONS(uint, uint, WEFT_LANE_UNSIGNED_MIN, WEFT_LANE_UNSIGNED_MAX)
FUNCTIONS(long, ulong, WEFT_LANE_MIN, WEFT_LANE_MAX)
FUNCTIONS(ulong, ulong, WEFT_LANE_UNSIGNED_MIN, WEFT_LANE_UNSIGNED_MAX)
FUNCTIONS(float, float, WEFT_LANE_MIN, WEFT_LANE_MAX)
FUNCTIONS(double, double, WEFT_LANE_MIN, WEFT_LANE_MAX)
