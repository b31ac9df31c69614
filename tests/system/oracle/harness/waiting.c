// The random kernels' grammar rules for locks, waits, and loops that only look like them (see grammar.h). Each ends if
// every work-item of the groups that have started has a thread, and no result depends on who goes first.
//
// All of them `spin`: they repeat $Attempt until it succeeds, and then do $Work once. $Acts says whether this work-item
// takes part, or only keeps company with the first of its sub-group.
#include "tests/system/oracle/harness/grammar.h"

const Rule waiting_rules[] = {
    {"spin", 1, 0, "$spin_form", .unless = BY_SUB_GROUP},
    {"spin", 1, BY_SUB_GROUP, "$Attempt=joint_attempt$Work=(if ($Acts) {$Work})$spin_form"},
    {"joint_attempt", 1, 0, "sub_group_$(any|non_uniform_any)($Acts && $Attempt)"},
    {"joint_attempt", 1, 0, "sub_group_all(!$Acts || $Attempt)"},
    {"joint_attempt", 1, 0, "sub_group_broadcast($Acts ? $Attempt : 0, 0)"},
    {"joint_attempt", 1, 0, "(sub_group_ballot($Acts && $Attempt).x & 1)"},
    {"spin_form", 4, 0, "while (!$Attempt) {$idle}$Work"},
    {"spin_form", 1, 0, "do {$idle} while (!$Attempt);$Work"},
    {"spin_form", 2, 0, "for (;;) {if ($Attempt) {$Work break;}$idle}"},
    {"spin_form", 1, 0, "for (;;) {if (!$Attempt) {$idle continue;}$Work break;}"},
    {"spin_form", 2, 0, "for ($flag_type done# = 0; !done#;) {if ($Attempt) {$Work done# = 1;}$idle}"},
    {"spin_form", 1, 0, "$flag_type won#;do {won# = $Attempt != 0;if (won#) {$Work}} while (!won#);"},
    {"spin_form", 1, 0,
     "for (;;) {for (int tries = 0; tries < $(3|n + 1); tries++) if ($Attempt) goto won#;$idle}won#:;$Work"},
    {"spin_form", 1, 0, "again#: if (!$Attempt) {$idle goto again#;}$Work", .unless = BY_SUB_GROUP},
    {"idle", 0, 0, ""},
    {"idle", 6, 0, ""},
    {"idle", 1, 0, "mem_fence(BOTH_FENCES);"},
    {"idle", 1, 0, "for (volatile int delay = g & 3; delay > 0; delay--) {}"},
    {"idle", 12, BY_SUB_GROUP, "EXPECT(#, sub_group_non_uniform_reduce_add(1) == get_sub_group_size());"},
    // Who runs this together depends on timing, and it must run to its end.
    {"private_work", 1, 0, "$(|$assignment|$statement)", .takes = LEAPS | CONVERGES | BY_SUB_GROUP},
    {"fence", 1, 0,
     "$(mem_fence(BOTH_FENCES)|atomic_work_item_fence(BOTH_FENCES, memory_order_acq_rel, "
     "memory_scope_device));"},
    // Reads the word that $Word points to.
    {"load", 3, 0, "*$Word"},
    {"load", 3, 0, "atomic_$(add|or|max|xor)($Word, 0)"},
    {"load", 1, 0, "atomic_cmpxchg($Word, 0, 0)"},
    {"load", 2, 0,
     "atomic_load$(((volatile atomic_uint *)$Word)|_explicit((volatile atomic_uint *)$Word, "
     "memory_order_$(relaxed|acquire)))"},

    // Locks. One in local memory may be taken while one in global memory is held, but not the other way round.
    // A sub-group holds its lock during a sub-group function, so a barrier first ends its work-items' own attempts.
    {"statement", 16, LOCKS, "$Acts=(1)$global_lock", .takes = BY_SUB_GROUP, .unless = IN_NESTED_LOOP},
    {"statement", 40, LOCKS_LOCAL, "$Acts=(1)$local_lock", .takes = BY_SUB_GROUP, .unless = IN_NESTED_LOOP},
    {"step", 2, LOCKS, "$Acts=((LANE == 0))sub_group_barrier(BOTH_FENCES);$global_lock", .gives = BY_SUB_GROUP,
     .unless = IN_NESTED_LOOP},
    {"step", 10, LOCKS | BARRIERS,
     "for (int k = l; k < GUARD_COUNT; k += size) local_guards[k].lock = local_guards[k].next_ticket = "
     "local_guards[k].tally = local_guards[k].expected = 0;$sync$locking_locally$sync "
     "for (int k = l; k < GUARD_COUNT; k += size) EXPECT(#, local_guards[k].tally == local_guards[k].expected);",
     .unless = IN_NESTED_LOOP},
    {"locking_locally", 3, 0, "$Acts=(1)$local_lock$(|$statement)", .gives = LOCKS_LOCAL},
    {"locking_locally", 1, 0, "$Acts=((LANE == 0))$local_lock", .gives = BY_SUB_GROUP},
    {"global_lock", 1, 0, "$enclosed{$Space=(global)$Guards=(shared->guards)$lock}", .takes = LOCKS},
    {"local_lock", 1, 0, "$enclosed{$Space=(local)$Guards=(local_guards)$lock}", .takes = LOCKS | LOCKS_LOCAL},

    // Each protocol has four guards, from $Base on, that all its spellings share.
    {"lock", 5, 0,
     "$Base=(0)$Prepare=()$Fence=fence$Attempt=(($(|*lock == 0 && )$test_and_set))"
     "$Release=(atomic_xchg(lock, 0)|*lock = 0|atomic_and(lock, 0)|atomic_dec(lock)|"
     "atomic_cmpxchg(lock, 1, 0))$locked"},
    {"test_and_set", 1, 0,
     "$(atomic_cmpxchg(lock, 0, 1)|atomic_cmpxchg(lock, 0, 1)|atomic_$(xchg|or|max)(lock, 1)) == 0"},
    {"lock", 2, 0,
     "$Base=(0)$Prepare=(volatile atomic_uint *word = (volatile atomic_uint *)lock;uint seen;)$Fence=()"
     "$Attempt=((seen = 0, atomic_compare_exchange_$(weak|strong)(word, &seen, 1))|"
     "(atomic_exchange_explicit(word, 1, memory_order_acquire) == 0))"
     "$Release=(atomic_store(word, 0)|atomic_store_explicit(word, 0, memory_order_release))$locked"},
    {"lock", 1, 0,
     "$Base=(0)$Prepare=()$Fence=()$Attempt=((!atomic_flag_test_and_set((volatile atomic_flag *)lock)))"
     "$Release=(atomic_flag_clear((volatile atomic_flag *)lock))$locked"},
    {"lock", 2, 0,
     "$Base=(4)$Prepare=()$Fence=fence$Release=(atomic_dec(lock)|atomic_sub(lock, 1))"
     "$Attempt=(($(|*lock == 0 && )($(atomic_inc(lock)|atomic_add(lock, 1)) == 0 || ($Release, 0))))$locked"},
    {"lock", 3, 0,
     "$Base=(8)$Prepare=(const uint ticket = $Acts ? atomic_inc(&guard->next_ticket) : 0;)$Fence=fence$Word=(lock)"
     "$Attempt=(($load == ticket))$Release=(atomic_inc(lock)|atomic_xchg(lock, ticket + 1)|*lock = ticket + 1)$locked"},
    {"four", 1, 0, "$(0|0|(n & 3)|(g & 1)|($u & 3))"},
    {"locked", 1, 0,
     "$(volatile |)$Space Guard *guard = $Guards + $Base + $four;volatile $Space uint *lock = &guard->lock;"
     "const uint amount = $u;if ($Acts) atomic_add(&guard->expected, amount);$Prepare"
     "$Work=({$Fence const uint before = guard->tally;$private_work guard->tally = before + amount;$Fence$Release;})"
     "$spin"},

    // Waits within a group. The first has mailboxes that were never used, and so needs no barrier.
    {"first_wait", 0, 0, ""},
    {"first_wait", 1, 0, "$Space=(global)$Boxes=(shared->fresh_boxes + group_number() * whole_group_size())$wait"},
    {"step", 4, WAITS | BARRIERS,
     "$Space=(global)$Boxes=(shared->reused_boxes + group_number() * whole_group_size())$cleared_wait",
     .unless = IN_NESTED_LOOP},
    {"step", 10, WAITS | BARRIERS, "$Space=(local)$Boxes=(local_boxes)$cleared_wait", .unless = IN_NESTED_LOOP},
    {"cleared_wait", 1, 0, "barrier(BOTH_FENCES);($Boxes)[l].flag = 0;barrier(BOTH_FENCES);$wait"},
    {"wait", 2, 0, "$enclosed_whole{$Acts=(1)const uint me = l, count = size;$mailboxes$pattern}"},
    {"wait", 1, 0,
     "{$Acts=((LANE == 0))const uint me = get_sub_group_id(), count = get_num_sub_groups();$mailboxes$pattern}",
     .gives = BY_SUB_GROUP},
    {"mailboxes", 1, 0, "$(volatile |)$Space Mailbox *boxes = $Boxes;"},
    {"pattern", 3, 0, "$From=($earlier|$later)$relay"},
    {"pattern", 1, 0, "$meeting"},
    // Whom the participant `at` waits for. It is nobody if that is not under `count`.
    {"earlier", 1, 0, "$(at - 1|at - 1|at - 3|at - 8|at - 1 - n|(at ? 0 : ~0u)|(at ? at / 2 : ~0u))"},
    {"later", 1, 0, "$(at + 1|at + 3|at + 16|at + 1 + n|2 * at + 1|(at + 1 < count ? count - 1 : ~0u))"},
    {"raise", 1, 0,
     "$(*$Word = 1|atomic_$(xchg|or|add)($Word, 1)|atomic_store_explicit((volatile atomic_uint *)$Word, 1, "
     "memory_order_release));"},
    // Each participant waits for another's sum, adds a number to it, and passes it on.
    {"relay", 1, 0,
     "uint at = me, got = 0, expected = 0;const uint from = $From;"
     "volatile $Space uint *theirs = &boxes[from < count ? from : me].flag, *mine = &boxes[me].flag;$Word=(theirs)"
     "$Attempt=((from >= count || $($load|$load|atomic_cmpxchg(theirs, 1, 1)) == 1))$Word=(mine)"
     "$Work=({$fence if (from < count) got = boxes[from].value;$private_work boxes[me].value = got + in[me + n];"
     "$fence$raise})$spin for (at = from; at < count; at = $From) expected += in[at + n];"
     "EXPECT(#, !$Acts || got == expected);"},
    // A barrier made of a counter.
    {"meeting", 1, 0,
     "volatile $Space uint *arrived = &boxes->flag;const uint other = $(count - 1 - me|(me + 1) % count|n % count);"
     "if ($Acts) {boxes[me].value = in[me + n];$fence atomic_inc(arrived);}$Word=(arrived)$Attempt=(($load == count))"
     "$Work=({$fence EXPECT(#, boxes[other].value == in[other + n]);$private_work})$spin"},

    // Waits for earlier groups: by their ids, or by the order in which they drew a rank.
    {"chain", 0, 0, ""},
    {"chain", 1, 0, "$Space=(global)$Boxes=(shared->chain_boxes)$Acts=(1)$From=earlier$chain_form"},
    {"chain_form", 2, ONE_DIMENSION, "$enclosed_whole{const uint me = g, count = total;$mailboxes$relay}"},
    {"chain_form", 2, 0, "if ($leader) {const uint me = $rank, count = MOST_WAITING_ITEMS;$mailboxes$relay}"},
    {"chain_form", 2, 0, "if ($leader) {const uint me = $rank;$look_back}"},
    {"chain_form", 4, BARRIERS | ONE_DIMENSION,
     "if ($leader) {const uint me = get_group_id(0);$look_back carried = prefix;}$sync"
     "$variable += carried;$sync"},
    {"leader", 1, 0, "l == $(0|size - 1|n % size)"},
    {"rank", 1, 0, "atomic_inc(&shared->next_rank)"},
    {"rank", 2, ONE_DIMENSION, "get_group_id(0)"},
    // A chained scan. A word holds a sum, above the bit 1 if it is one group's, or 2 if it includes all earlier ones.
    {"look_back", 1, 0,
     "volatile global Mailbox *boxes = $Boxes;const uint part = in[me] & 0xffff;uint prefix = 0, expected = 0;"
     "atomic_xchg(&boxes[me].flag, part << 2 | 1);for (uint at = me; at-- > 0;) {uint word;$Word=((&boxes[at].flag))"
     "$Attempt=(((word = $load) != 0))$Work=(prefix += word >> 2;)$spin if (word & 2) break;}"
     "atomic_xchg(&boxes[me].flag, (prefix + part) << 2 | 2);"
     "for (uint at = 0; at < me; at++) expected += in[at] & 0xffff;EXPECT(#, prefix == expected);"},

    // Loops that never wait: for a stop flag that nobody sets, and of compare-and-swap.
    {"stop", 1, 0, "$Word=((&shared->stop))$load"},
    {"test", 3, POLLS, "($($stop $or$or|!$stop &&) $condition)"},
    {"loop_form", 16, POLLS, "for (uint k# = 0; !$stop && k# < $trips; k#++) {$loop_body}"},
    {"statement", 4, POLLS, "for (int k = 0; k < $(300|40 * n|g * 3) && !$stop; k++) $accumulate",
     .unless = HAS_COUNTER | IN_HELPER},
    {"assignment", 6, POLLS,
     "$enclosed{global Guard *guard = shared->guards + 12 + $four;const uint amount = $u;"
     "atomic_add(&guard->expected, amount);volatile global uint *word = &guard->tally;$New=(old + amount)$update}",
     .unless = IN_NESTED_LOOP},
    // These sums stay exact.
    {"assignment", 4, POLLS,
     "$enclosed{volatile global uint *word = shared->real_sums + $four;const float amount = $u & 3;"
     "$New=(as_uint(as_float(old) + amount))$update}",
     .unless = IN_NESTED_LOOP},
    // Two in a row, in the plain form that is lock-free.
    {"assignment", 4, POLLS,
     "$enclosed{volatile global uint *word = shared->real_sums + $four, *other = shared->real_sums + $four;"
     "const float amount = $u & 3;$New=(as_uint(as_float(old) + amount))$plain_update word = other;$plain_update}",
     .unless = IN_NESTED_LOOP},
    {"plain_update", 1, 0,
     "for (uint old = *word, seen; (seen = atomic_cmpxchg(word, old, $New)) != old;) old = seen;"},
    {"assignment", 12, POLLS | COUNTS_LOCAL,
     "$enclosed{volatile local uint *word = bins + $four;const uint amount = $u;$New=(old + amount)$update}"},
    // Local floats that are not volatile, with some attempts unrolled.
    {"step", 10, POLLS | BARRIERS,
     "for (int k = l; k < 4; k += size) local_sums[k].tally = local_sums[k].expected = 0;$sync"
     "$(|if ($condition) |for (int k = l & 3; k < 3; k++) ){local Guard *guard = local_sums + $four;"
     "local uint *word = &guard->tally;const uint amount = $u & 3;atomic_add(&guard->expected, amount);uint old;"
     "$Swapped=((old = *word, atomic_cmpxchg(word, old, as_uint(as_float(old) + amount)) == old))"
     "$(|if (!$Swapped) |if (!$Swapped && !$Swapped) )while (!$Swapped) {}}$sync "
     "for (int k = l; k < 4; k += size) EXPECT(#, as_float(local_sums[k].tally) == local_sums[k].expected);",
     .unless = IN_NESTED_LOOP},
    {"update", 1, 0,
     "$Word=(word)uint old, seen = $(0|$load);$Work=()$Attempt=((old = seen, (seen = atomic_cmpxchg(word, old, $New)) "
     "== old)|"
     "(old = $load, atomic_cmpxchg(word, old, $New) == old)|"
     "(old = seen, atomic_compare_exchange_$(weak|strong)((volatile atomic_uint *)word, &seen, $New)))$spin"},
    {0},
};
