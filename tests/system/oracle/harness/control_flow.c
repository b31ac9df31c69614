// The random kernels' grammar rules for the branches, loops and jumps of one work-item (see grammar.h). No loop that
// holds other statements runs more than 9 times.
//
// Where `goto` or falling through leaves open which work-items run together, the rule takes CONVERGES away. It is then
// `enclosed` in an `if`, at whose end they meet again.
#include "tests/system/oracle/harness/grammar.h"

const Rule control_flow_rules[] = {
    {"statement", 3, 0, "$leap"},
    {"statement", 6, NESTS, "if ($test) {$block}"},
    {"statement", 5, NESTS, "if ($test) {$block} else {$block}"},
    {"statement", 20, NESTS | LOOPS, "$loop"},
    {"statement", 3, NESTS | LOOPS | JUMPS, "$Exit=(exit#)$left_loop exit#:;"},
    {"statement", 3, NESTS | JUMPS, "$enclosed{$Exit=(exit#)$left_block exit#:;}"},
    {"statement", 3, NESTS | JUMPS,
     "switch ($selector) {case 0: $block case 1: $open_statement break;case 3: case 4: $open_statement$(|break;) "
     "default: $open_statement}"},
    {"statement", 3, NESTS | JUMPS, "switch ($selector) {$Default=(default|case 2)$cases}"},
    {"statement", 6, NESTS | JUMPS, "$enclosed{int fuel# = $trips;$Labels=(#)$labelled_blocks}"},
    {"statement", 2, NESTS | JUMPS, "$enclosed{$jump_inside}"},
    {"test", 0, 0, "1"},
    {"test", 6, 0, "$condition"},
    {"enclosed", 4, 0, "$enclosed_whole"},
    {"enclosed", 1, 0, "if ($condition) ", .unless = BY_SUB_GROUP},
    {"enclosed_whole", 1, 0, "if (n < N_LIMIT) "},
    {"enclosed_whole", 9, 0, "", .unless = MUST_MEET},
    {"left_block", 1, 0, "$block", .gives = HAS_EXIT},
    {"left_loop", 1, 0, "$loop", .gives = HAS_EXIT},
    {"open_statement", 1, 0, "$statement", .takes = CONVERGES},

    {"selector", 1, 0, "$(a|b|(uint)g|n) % 7"},
    {"cases", 2, 0, "case 5: $block break;$Default: $statement break;case 1: $statement"},
    {"cases", 1, 0, "$Default: $statement case 6: $open_statement break;case 0: $statement case 1: $open_statement"},

    // $Next counts a round, which tells calls of sub-group functions apart.
    {"loop", 1, 0, "$Next=()$loop_form", .unless = CONVERGES},
    {"loop", 1, CONVERGES, "{uint round# = 0;$Path=(($Path * 16 + round#))$Next=(round#++;)$loop_form}"},
    {"loop_body", 1, 0, "$Next$block$(|$leap|$leap$statement)", .gives = IN_ITEM_LOOP | HAS_COUNTER},
    {"trips", 0, 0, "1"},
    {"trips", 3, 0, "$(2|3|4|8)"},
    {"trips", 5, 0, "($u $(& 3|& 7|% 5))"},
    {"trips", 3, 0, "($uniform $(& 3|% 7))"},
    {"loop_form", 6, 0, "for ($counter_type k# = 0; k# < $trips && k# < 8; k#++) {$loop_body}"},
    {"loop_form", 4, 0, "for (int k# = $(0|g & 3), end = $trips; k# < end; k# += $(1|1|2)) {$loop_body}"},
    {"loop_form", 2, 0, "for (int k# = $trips; k#-- > 0;) {$loop_body}"},
    {"loop_form", 2, 0, "{uint k# = 0;do {$loop_body} while (++k# < 6 && $test);}"},
    {"loop_form", 1, 0, "for (uint k# = 0; $test && k# < 6; k#++) {$loop_body}"},
    {"loop_form", 2, 0, "for (uint k# = 0;; k#++) {if (k# > 5 || $test) break;$loop_body}"},
    {"loop_form", 2, 0,
     "{$flag_type done# = 0;$Stop=(done# = 1;)for (uint k# = 0; !done# && k# < 6; k#++) {$flagged_body}}"},
    {"flagged_body", 1, 0, "$loop_body", .gives = HAS_FLAG},
    {"flag_type", 1, 0, "$(bool|bool|int|uchar)"},

    // Loops with no bound in their head. Each work-item's turn to leave comes within 8 rounds.
    {"loop_form", 3, 0, "$unbounded_loop"},
    {"loop_form", 12, CONVERGES, "$unbounded_loop"},
    {"unbounded_loop", 1, 0,
     "{uint k# = 0;const uint key# = $(g|in[g]|$u) $(& 1|& 3|% 5|& 7);$Count=(k#)$Key=(key#)$Next=($Next k#++;)"
     "$unbounded_form}",
     .takes = IN_ITEM_LOOP},
    {"unbounded_form", 1, 0, "$ended_loop", .gives = HAS_COUNTER},
    {"turn", 1, 0, "($Count $(>|>=) $Key)"},
    {"round_start", 1, 0, "$Next$(||$statement)"},
    {"round_end", 1, 0, "$(||$statement|$leap$statement)", .gives = IN_ITEM_LOOP},
    {"ended_loop", 4, 0, "$(for (;;)|while (true)) {$round_start if ($turn) {$parting break;}$round_end}"},
    {"ended_loop", 1, 0, "for (;;) {$round_start if (!$turn) {$round_end continue;}$parting break;}"},
    {"ended_loop", 1, 0, "for (;;) {$round_start if ($turn) {$parting goto left#;}$round_end}left#:;"},
    {"ended_loop", 2, MAY_RETURN,
     "for (;;) {$round_start if ($turn) {$parting out[g] ^= a + b + c;return;}$round_end}"},
    {"ended_loop", 4, IN_HELPER, "for (;;) {$round_start if ($turn) {$parting return a + b + c;}$round_end}"},
    {"ended_loop", 2, 0,
     "for ($flag_type waits# = 1; waits#;) {$round_start if ($turn) {$parting waits# = 0;}$round_end}"},
    {"ended_loop", 2, 0,
     "$flag_type done# = 0;while ($(!done#|done# == 0)) {$round_start if ($turn) {$parting done# = 1;}"
     "$(| else {$round_end})}"},
    {"ended_loop", 3, 0,
     "$flag_type done#;do {done# = 0;$round_start if ($turn) {$parting done# = 1;}$round_end} while (!done#);"},
    {"ended_loop", 3, 0,
     "$flag_type mine#;do {$round_start mine# = $turn;if (mine#) {$parting}$round_end} while (!mine#);"},

    // What a work-item does just before it leaves a loop.
    {"parting", 0, 0, ""},
    {"parting", 2, 0, ""},
    {"parting", 2, 0, "$assignment"},
    {"parting", 1, NESTS, "$block"},
    {"leap", 0, 0, ""},
    {"leap", 6, IN_ITEM_LOOP, "if ($test) {$parting$(break|break|continue);}"},
    {"leap", 2, MAY_RETURN, "if ($test) {$parting out[g] ^= $u;return;}"},
    {"leap", 2, MAY_RETURN | JUMPS, "if ($test) {$parting goto done;}"},
    {"leap", 3, IN_HELPER, "if ($test) {$parting return $u;}"},
    {"leap", 8, HAS_EXIT, "if ($test) {$parting goto $Exit;}"},
    {"leap", 8, HAS_FLAG, "if ($test) {$parting$Stop}"},
    {"leap", 8, HAS_LABELS, "$jump"},
    {"leap", 1, 0, "$assignment"},

    // Any flow among three labels, which may lie inside branches and loops. Jumps come from any depth.
    {"labelled_blocks", 1, 0,
     "$(|$jump|if ($condition) goto $(second|third)$Labels;)$Label=(first$Labels)$labelled$jump"
     "$Label=(second$Labels)$labelled$(|$jump)$Label=(third$Labels)$(third$Labels:;|$labelled)$jump",
     .gives = HAS_LABELS, .takes = CONVERGES},
    {"jump", 0, 0, ""},
    {"jump", 1, 0, "if ($(fuel$Labels-- > 0 && $condition|$condition && fuel$Labels-- > 0)) goto $any_label;"},
    {"any_label", 1, 0, "$(first|second|third)$Labels"},
    {"labelled", 6, 0, "$Label:;$statement"},
    {"labelled", 2, 0, "if ($condition) {$(|$assignment)$labelled}$(| else {$assignment})"},
    {"labelled", 2, 0, "while (fuel$Labels-- > 0 && $condition) {$entered_body}"},
    {"labelled", 1, 0, "do {$entered_body} while (fuel$Labels-- > 0);"},
    {"labelled", 1, 0,
     "switch ($selector) {case 0: do {$assignment case 1: $Label:;$assignment default: $(;|$jump);} "
     "while (fuel$Labels-- > 0);}"},
    {"entered_body", 1, 0, "$(|$assignment)$labelled$(|$leap)", .gives = IN_ITEM_LOOP},
    {"jump_inside", 1, 0, "if ($condition) goto inside#;$statement if ($condition) {$statement inside#:;$statement}",
     .takes = CONVERGES},
    {0},
};
