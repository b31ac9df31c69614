// The sub-group queries, such as get_sub_group_id and get_sub_group_size.
#include "builtins/sub_groups/lanes.h"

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
