// The random kernels' grammar rules for warp-synchronous code (see grammar.h). Work-items exchange values through
// volatile local memory with no barrier, and rely on running in lock step in aligned sets of 32.
//
// A set has `count` work-items and as many elements in `set`. The work-item `at` also has the private value OWN. The
// same moves are written twice. With IS_MODEL false, EACH is a plain statement and WHERE a plain `if`. With it true,
// each work-item plays the whole set by itself, on private arrays, to learn the right result. The macros are in
// prelude.cl.
#include "tests/system/oracle/harness/grammar.h"

const Rule lock_step_rules[] = {
    {"step", 14, LOCK_STEP, "$in_lock_step", .unless = IN_NESTED_LOOP},
    {"in_lock_step", 1, 0,
     "{const uint base = l & ~31, count = min(size - base, 32u), at = l & 31, active = ~0u;uint result, expected;"
     "$Moves=(EACH(set[at] = OWN = in[base + at + n]);$moves)"
     "{const bool IS_MODEL = false;volatile local $Lane *set = lanes + base;$Lane own[1];$Moves "
     "result = digest(OWN) * 3 + digest(set[at]);}"
     "{const bool IS_MODEL = true;$Lane set[32], own[32];$Moves expected = digest(OWN) * 3 + digest(set[at]);}"
     "EXPECT(#, result == expected);$variable += result;}"},
    {"moves", 1, 0, "$move$(|$move)"},
    {"move", 0, 0, ""},
    {"move", 3, 0, "$Reach=(1|2|4|16|(n & 15))$reaching_move"},
    {"move", 3, 0,
     "for (uint reach = $(16; reach > 0; reach /= 2|1; reach < 32; reach *= 2|1; reach < n % 4; reach++)) "
     "{$Reach=(reach)$reaching_move}"},
    {"move", 1, 0, "WHERE(at < 16, $Reach=(16)$reaching_move$Reach=(8)$reaching_move)"},
    {"move", 2, DEEPER, "WHERE($(at % 3 != 1|at > n|in[base + at] & 1|(OWN & 2) != 0), $moves)"},
    {"move", 1, 0, "EACH(set[$(count - 1 - at|(at + 1) % count|(at + n) % count)] = OWN);"},
    {"move", 1, 0, "EACH(OWN $(=|+=) set[$(0|count - 1|n % count|OWN % count)]);"},
    // Reductions, scans and butterflies.
    {"reaching_move", 1, 0, "$Partner=((at + $Reach))WHERE($(|at < $Reach && )$Partner < count, $combine)"},
    {"reaching_move", 1, 0, "$Partner=((at - $Reach))WHERE(at >= $Reach, $combine)"},
    {"reaching_move", 1, 0, "$Partner=((at ^ $Reach))WHERE($Partner < count, $combine)"},
    {"combine", 1, 0, "EACH(OWN = $(set[at]|OWN) $(+|+|^|-) set[$Partner]);EACH(set[at] = OWN);"},

    // The end of a group's reduction, in which the first set also reads what the second wrote before a barrier.
    {"step", 5, LOCK_STEP | BARRIERS,
     "{lanes[l] = $u;$sync$Lane expected = 0;for (uint k = 0; k < min(size, 64u); k++) expected += lanes[k];$sync"
     "$(|if (l < 32) )for (uint reach = 32; reach > 0; reach /= 2) "
     "if ($(l < reach|l < 32) && l + reach < size) lanes[l] += lanes[l + reach];"
     "if (l == 0) EXPECT(#, lanes[0] == expected), $variable += lanes[0];$sync}"},
    {0},
};
