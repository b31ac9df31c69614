// The sub-group votes and ballots, such as sub_group_any and sub_group_ballot, and the lane masks. A ballot is a uint4
// with a bit for each lane. There are at most 64 lanes, so its upper half is always zero.
#include "builtins/sub_groups/lanes.h"

static ulong own_bit(void) { return 1ul << __weft_lane(); }
static ulong lower_bits(void) { return own_bit() - 1; }
static ulong all_bits(void) { return ULONG_MAX >> (64 - __weft_lane_count()); }

static ulong bits_of(uint4 ballot) { return upsample(ballot.y, ballot.x) & all_bits(); }
static uint4 ballot_of(ulong bits) { return (uint4)((uint)bits, (uint)(bits >> 32), 0, 0); }

static uint first_active_lane(void) { return ctz(__weft_ballot(true)); }

OVERLOAD int sub_group_non_uniform_all(int predicate) { return __weft_ballot(predicate == 0) == 0; }
OVERLOAD int sub_group_non_uniform_any(int predicate) { return __weft_ballot(predicate != 0) != 0; }
OVERLOAD int sub_group_all(int predicate) { return sub_group_non_uniform_all(predicate); }
OVERLOAD int sub_group_any(int predicate) { return sub_group_non_uniform_any(predicate); }
OVERLOAD int sub_group_elect(void) { return __weft_lane() == first_active_lane(); }

#define WITH_FIRST(type)                                                                                               \
    OVERLOAD type sub_group_broadcast_first(type value) { return sub_group_shuffle(value, first_active_lane()); }      \
    OVERLOAD int sub_group_non_uniform_all_equal(type value) {                                                         \
        return sub_group_non_uniform_all(value == sub_group_broadcast_first(value));                                   \
    }
EACH_TYPE(WITH_FIRST)

OVERLOAD uint4 sub_group_ballot(int predicate) { return ballot_of(__weft_ballot(predicate != 0)); }
OVERLOAD int sub_group_ballot_bit_extract(uint4 ballot, uint lane) { return bits_of(ballot) >> lane & 1; }
OVERLOAD int sub_group_inverse_ballot(uint4 ballot) { return (bits_of(ballot) & own_bit()) != 0; }
OVERLOAD uint sub_group_ballot_bit_count(uint4 ballot) { return popcount(bits_of(ballot)); }
OVERLOAD uint sub_group_ballot_find_lsb(uint4 ballot) { return ctz(bits_of(ballot)); }
OVERLOAD uint sub_group_ballot_find_msb(uint4 ballot) { return 63 - clz(bits_of(ballot)); }
OVERLOAD uint sub_group_ballot_exclusive_scan(uint4 ballot) { return popcount(bits_of(ballot) & lower_bits()); }

OVERLOAD uint sub_group_ballot_inclusive_scan(uint4 ballot) {
    return popcount(bits_of(ballot) & (lower_bits() | own_bit()));
}

OVERLOAD uint4 get_sub_group_eq_mask(void) { return ballot_of(own_bit()); }
OVERLOAD uint4 get_sub_group_lt_mask(void) { return ballot_of(lower_bits()); }
OVERLOAD uint4 get_sub_group_le_mask(void) { return ballot_of(lower_bits() | own_bit()); }
OVERLOAD uint4 get_sub_group_ge_mask(void) { return ballot_of(all_bits() & ~lower_bits()); }
OVERLOAD uint4 get_sub_group_gt_mask(void) { return ballot_of(all_bits() & ~(lower_bits() | own_bit())); }
