// The random kernels' grammar rules for sub-group functions that only some work-items call (see grammar.h).
//
// Which work-items call one together follows from the source's structure: those that are at the same call, in the same
// round of every loop around it, and came by the same call of the helper. $Path numbers the rounds and the helper's
// call, and with the number of the call itself it makes the `place`.
//
// $Call is TRACED or UNTRACED. The first records the place, operand and result, so that the host can work out the right
// result without any sub-group function (see checks.c). The second leaves the optimiser the bare call.
#include "tests/system/oracle/harness/grammar.h"

const Rule sub_group_rules[] = {
    {"assignment", 14, CONVERGES, "$variable $(+=|^=|=) $lanes;"},
    {"assignment", 2, CONVERGES, "$variable += $condition ? $lanes : $lanes;"},
    {"assignment", 4, CONVERGES | IN_KERNEL, "out[g] += $lanes;"},
    {"parting", 10, CONVERGES, "$(a|a|b) $(=|+=) $lanes;"},
    {"parting", 10, CONVERGES | IN_KERNEL, "out[g] = $lanes;"},
    {"statement", 16, NESTS | CONVERGES | LOOPS, "$loop"},
    {"statement", 3, CONVERGES, "$Given=(1u|$u)$Use=($variable +=)$same_in_both_arms"},
    {"same_in_both_arms", 1, 0,
     "if ($condition) {$Use $Call($call_place, reduce, add, $Given, sub_group_non_uniform_reduce_add($Given));} "
     "else {$Use $Call($call_place, reduce, add, $Given, sub_group_non_uniform_reduce_add($Given));}"},
    {"test", 1, CONVERGES, "$Given=(!!$condition)$vote"},
    {"test", 1, CONVERGES, "($(|$condition && )($lanes & $digit))"},
    // The work-items with one key leave in each round.
    {"turn", 3, CONVERGES, "($Key == $Call($call_place, reduce, first, $Key, sub_group_broadcast_first($Key)))"},
    {"turn", 1, CONVERGES,
     "$Operation=(min|max)($Key == $Call($call_place, reduce, $Operation, $Key, "
     "sub_group_non_uniform_reduce_$Operation($Key)))"},
    {"turn", 1, CONVERGES, "$Given=(($Count > $Key))$vote"},

    {"call_place", 1, 0, "$Path * 1024 + #"},
    {"operation", 1, 0, "$(add|add|add|mul|min|max|and|or|xor)"},
    {"vote", 1, 0, "$Call($call_place, reduce, max, $Given, sub_group_non_uniform_any($Given) != 0)"},
    {"vote", 1, 0, "$Call($call_place, reduce, min, $Given, sub_group_non_uniform_all($Given) != 0)"},

    // A uint that depends on which work-items are here.
    {"lanes", 0, 0, "1u"},
    {"lanes", 3, 0, "$Call($call_place, reduce, add, 1, sub_group_non_uniform_reduce_add(1))"},
    {"lanes", 6, 0,
     "$Span=(reduce|scan_inclusive|scan_exclusive)$Operation=operation$Call($call_place, $Span, $Operation, $1=u, "
     "sub_group_non_uniform_$Span_$Operation(($(uint|uint|ulong))$1))"},
    {"lanes", 1, 0,
     "$Operation=operation$Call($call_place, clustered, $Operation, $1=u, "
     "sub_group_clustered_reduce_$Operation((uint)$1, CLUSTER_SIZE))"},
    {"lanes", 4, 0,
     "$Given=(1|!!$condition)$Call($call_place, reduce, xor, (uint)$Given << LANE % 32, "
     "fold_ballot(sub_group_ballot($Given)))"},
    {"lanes", 1, 0,
     "$Given=(1|!!$condition)$Call($call_place, scan_exclusive, add, $Given, "
     "sub_group_ballot_exclusive_scan(sub_group_ballot($Given)))"},
    {"lanes", 2, 0, "$Call($call_place, reduce, first, $1=u, sub_group_broadcast_first((uint)$1))"},
    {"lanes", 1, 0,
     "$Call($call_place, reduce, first, $1=u, sub_group_$(shuffle|non_uniform_broadcast)((uint)$1, "
     "ctz(ACTIVE_LANES)))"},
    {"lanes", 1, 0, "$Call($call_place, scan_exclusive, and, 0, sub_group_elect() ? ~0u : 0)"},
    {"lanes", 1, 0, "$Given=(!!$condition)$vote"},

    // A loop that is long enough to be taken for a wait. Its work-items leave in the order of their lanes.
    {"statement", 8, CONVERGES | POLLS,
     "{const ulong entered = ACTIVE_LANES;$Rounds=(1|9|40)for (uint k = 0; k < (LANE + 1) * $Rounds && !$stop; k++) "
     "EXPECT(#, ACTIVE_LANES == entered >> k / $Rounds << k / $Rounds);EXPECT(#, ACTIVE_LANES == entered);}",
     .unless = HAS_COUNTER | HAS_LABELS | IN_HELPER},
    {0},
};
