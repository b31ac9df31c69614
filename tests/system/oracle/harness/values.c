// The random kernels' grammar rules for values of every type that stay live while other code runs, and for values that
// OpenCL leaves undefined but WeftCL defines (see grammar.h).
//
// A `kept` rule declares a value, says how to $Read it as a uint and how to $Change it, and leaves the rest to
// `lifetime`. Those two texts are used in other places than they were derived in, so they touch no shared memory.
#include "tests/system/oracle/harness/grammar.h"

const Rule value_rules[] = {
    {"step", 16, NESTS | TYPES | BARRIERS, "{$kept}", .gives = AMONG_STEPS},
    {"step", 16, NESTS | OVERFLOWS | BARRIERS, "{$kept}", .gives = AMONG_STEPS},
    {"statement", 4, NESTS | TYPES, "{$kept}", .takes = AMONG_STEPS},
    {"statement", 4, NESTS | OVERFLOWS, "{$kept}", .takes = AMONG_STEPS},
    {"lifetime", 1, 0, "$meanwhile$(|$use)$use", .gives = HAS_KEPT},
    {"use", 0, 0, ""},
    {"use", 1, 0, "$(a|a|b) $(+=|^=) $Read;"},
    {"meanwhile", 4, 0, "{$kept}"},
    {"meanwhile", 6, 0, "$block", .unless = AMONG_STEPS},
    {"meanwhile", 4, AMONG_STEPS, "$sync"},
    {"meanwhile", 3, AMONG_STEPS, "$($step$sync|$sync$step)"},
    {"meanwhile", 1, AMONG_STEPS, "for (int k = 0; k < n % 3; k++) {$Change$sync}"},
    {"u", 6, HAS_KEPT, "$Read"},
    {"assignment", 8, HAS_KEPT, "$Change"},
    {"private_u", 1, 0, "$($variable|$variable|in[g]|in[g + n]|(uint)g)"},

    // The result of narrow arithmetic, and whether it overflowed. LLVM makes a pair of the two.
    {"kept", 12, OVERFLOWS, "$narrow_type"},
    {"narrow_type", 3, 0, "$T=(uchar)$Wide=(uint|int|ulong)$Least=(0)$Most=(255)$overflowing"},
    {"narrow_type", 2, 0, "$T=(ushort)$Wide=(uint|ulong)$Least=(0)$Most=(65535)$overflowing"},
    {"narrow_type", 1, 0, "$T=(uint)$Wide=(ulong)$Least=(0)$Most=(UINT_MAX)$overflowing"},
    {"narrow_type", 2, 0, "$T=(char)$Wide=(int|long)$Least=(-128)$Most=(127)$overflowing"},
    {"narrow_type", 1, 0, "$T=(short)$Wide=(int|long)$Least=(-32768)$Most=(32767)$overflowing"},
    {"narrow_type", 1, 0, "$T=(int)$Wide=(long)$Least=(INT_MIN)$Most=(INT_MAX)$overflowing"},
    {"operand", 3, 0, "((global const $T *)in)[$(g|g + n|$index)]"},
    {"operand", 1, 0, "($T)$($u|($u & 31))"},
    {"overflowing", 4, 0,
     "$Wide exact# = ($Wide)$operand $(*|*|+|-) $operand;$Exact=(exact#)$(|$variable ^= ($T)exact#;)"
     "$Read=(($overflowed ? 1000u : 0u)|($overflowed ? (uint)$Most : ($T)exact#)|($overflowed + 2u * ($T)exact#))"
     "$Change=(|exact# = ($Wide)($T)exact# * ($T)$private_u;)$lifetime$(|c += ($T)exact#;)"},
    {"overflowed", 1, 0,
     "($($Exact > $Most|$Exact > $Most|$Exact != ($T)$Exact|$Exact < $Least $or$or $Exact > $Most))"},
    {"overflowing", 2, 0,
     "$T result#;bool over# = __builtin_$(add|sub|mul)_overflow($operand, $operand, &result#);"
     "$(|$variable ^= result#;)$Read=((over# ? 1000u : result#)|(uint)over#)"
     "$Change=(over# = __builtin_$(add|sub|mul)_overflow(result#, ($T)$private_u, &result#);)$lifetime"},
    {"kept", 3, OVERFLOWS,
     "$T=(uchar|ushort|uint|ulong)$T left# = $operand, right# = $operand;$Change=(|left# ^= $private_u;)"
     "$Left=(left#)$Right=(right#)$wrapping"},
    {"wrapping", 1, 0, "$T sum# = $Left + $Right;$Read=((sum# < $Left ? 7u : digest(sum#)))$lifetime"},
    {"wrapping", 1, 0,
     "$T product# = 1u * $Left * $Right;$Read=(($Left && product# / $Left != $Right ? 7u : "
     "digest(product#)))$lifetime"},

    {"number_type", 1, 0, "$(char|uchar|short|ushort|int|uint|long|ulong|half|half|float|double)"},
    {"length", 8, 0, "$(2|3|3|4)"},
    {"length", 1, 0, "$(8|8|16)"},
    {"any_type", 1, 0, "$number_type$(|$length)"},
    // A value of the type $T.
    {"value", 3, 0, "((global const $T *)in)[$(g|g + n|$index)]"},
    {"value", 1, 0, "($T)((uchar)$u & 127)"},
    {"private_value", 1, 0, "((global const $T *)in)[$private_u & 2047]"},

    {"kept", 8, TYPES,
     "$T=any_type$T value# = $(|$condition ? $value : )$value;$Read=(digest(value#))"
     "$Change=(value# = $private_value;|{$T other = $private_value;value# = value# < other ? value# : other;})"
     "$lifetime"},
    {"kept", 2, TYPES,
     "$Length=length$T=($number_type$Length)$T value# = $value;$Read=(digest(value#[$private_u % $Length]))"
     "$Change=(value#.xy = value#.yx;|value#[$private_u % $Length] = $private_u & 127;)$lifetime"},
    {"kept", 3, TYPES,
     "bool flag# = $condition;$Read=((flag# ? $private_u : 3u))$Change=(flag# = !flag#;|flag# ^= $private_u & 1;)"
     "$lifetime"},
    {"kept", 1, TYPES,
     "$Length=length int$Length mask# = vload$Length($index, in) > $u;"
     "$Read=(digest(mask#)|(uint)$(any|all)(mask#))$Change=(mask# = !mask#;)$lifetime"},
    {"kept", 3, TYPES,
     "$T=any_type$T list#[3];for (int k = 0; k < 3; k++) list#[k] = ((global const $T *)in)[g + k];"
     "$Read=(digest(list#[$(1|n % 3|$private_u % 3)]))$Change=(list#[$(1|$private_u % 3)] = $private_value;)$lifetime"},
    {"kept", 1, TYPES,
     "bool flags#[5];for (int k = 0; k < 5; k++) flags#[k] = in[g] >> k & 1;"
     "$Read=((uint)flags#[$private_u % 5])$Change=(flags#[$private_u % 5] ^= 1;)$lifetime"},
    {"kept", 5, TYPES,
     "$First=any_type$Inner=any_type$Element=number_type struct $(||__attribute__((packed)) )"
     "{$(bool flag;$First first;|$First first;bool flag;)struct {$Inner value;global const uint *at;} inner;"
     "$Element list[3];} record#, copy#;$T=($First)record#.first = $value;record#.flag = $condition;"
     "$T=($Inner)record#.inner.value = $value;record#.inner.at = in + g;"
     "for (int k = 0; k < 3; k++) record#.list[k] = in[g + k] & 127;copy# = record#;"
     "$Read=((digest(record#.first) + digest(record#.inner.value) + (record#.flag ? *record#.inner.at : 0) + "
     "digest(record#.list[$(1|n % 3|$private_u % 3)])))"
     "$Change=(record#.inner.value = $private_value, record#.flag ^= 1;|if ($private_u & 1) record# = copy#;"
     "else record#.inner.at = in + n;)$lifetime"},
    {"kept", 2, TYPES,
     "$First=any_type$Second=any_type union {$First first;$Second second;} either#;const bool is_first# = $condition;"
     "$T=($First)if (is_first#) either#.first = $value;$T=($Second)else either#.second = $value;"
     "$Read=((is_first# ? digest(either#.first) : digest(either#.second)))"
     "$Change=(if (!is_first#) either#.second = $private_value;)$lifetime"},
    {"kept", 2, TYPES,
     "union {uint4 whole;$number_type$(|2) part;uchar bytes[16];} overlay#;overlay#.whole = vload4($index, in);"
     "$Read=(digest(overlay#.$(whole|part|part)))$Change=(overlay#.bytes[$(1|$private_u & 15)] ^= $private_u;)"
     "$lifetime"},

    {"kept", 2, TYPES,
     "$T=any_type global const $T *pointer# = $condition ? (global const $T *)in + ($index) : 0;"
     "$Read=((pointer# ? digest(*pointer#) : 5u))$Change=(pointer# = (global const $T *)in + g;)$lifetime"},
    {"kept", 1, TYPES,
     "constant uint *pointer# = primes + ($u & 7);$Read=(*pointer#)$Change=(pointer# = primes + (*pointer# & 7);)"
     "$lifetime"},
    {"kept", 2, TYPES,
     "uint target# = $u;$(|private )uint *pointer# = $condition ? &target# : &c;$Read=((*pointer# + target#))"
     "$Change=(*pointer# += $private_u;|pointer# = &target#;)$lifetime"},
    {"kept", 2, TYPES | OWNS_LOCAL,
     "uint *pointer# = l < 4 ? (uint *)&few[l] : $condition ? (uint *)&out[g] : &c;"
     "$Read=((uint)(pointer# == &c))$Change=(pointer# = &b;)$lifetime*pointer# += 9;"},

    // The two results of a compare-and-swap, on a word that the work-item owns.
    {"kept", 2, TYPES | IN_KERNEL, "$T=(uint)$Word=(out[g])$swapped"},
    {"kept", 1, TYPES, "$T=(ulong)$Word=(shared->cells[g])$swapped"},
    {"swapped", 1, 0,
     "$T seen# = $Word ^ ($u & 1);bool swapped# = atomic_compare_exchange_strong((global atomic_$T *)&$Word, &seen#, "
     "$u);"
     "$(|$variable ^= seen#;)$Read=((swapped# ? 5u : digest(seen#))|(uint)swapped#)$Change=()$lifetime"},

    // A conversion saturates, and makes 0 of NaN.
    {"assignment", 16, CASTS,
     "{$Real=(half|float|float|double)const $Real real = $wild_real;$T=scalar const $T whole = "
     "$(($T)real|($T)real|real|convert_$T(real));EXPECT(#, whole == convert_$T_sat(real));$variable += "
     "digest(whole);}"},
    {"assignment", 4, CASTS,
     "{$Length=(2|3|4)$Real=(half|float|double)const $Real$Length real = vload$Length($index, (global const $Real "
     "*)in);"
     "$T=($scalar$Length)const $T whole = convert_$T(real);EXPECT(#, all(whole == convert_$T_sat(real)));"
     "$variable += digest(whole);}"},
    {"u", 6, DEEPER | CASTS, "$Real=(half|float|double)digest(($scalar)$wild_real)"},
    {"wild_real", 4, 0, "((global const $Real *)in)[$index]"},
    {"wild_real", 2, 0, "($Real)((float)(int)$u * $(1.0f|4.0f|1e-7f|1e10f))"},
    {"wild_real", 1, 0, "($Real)$(NAN|INFINITY|-INFINITY|-1.0f|256.0f|2147483648.0f|-1e30f)"},
    {"wild_real", 1, 0, "($Real)($condition ? NAN : $(300.0f|-0.5f|5e9f))"},
    {"wild_real", 4, REALS, "($Real)$real"},

    // A variable is zero until it is set, each time that its declaration is reached.
    {"statement", 10, UNSET,
     "{$T=any_type$T unset#;const bool is_set = $condition;if (is_set) unset# = $value;"
     "EXPECT(#, is_set || !digest(unset#));$variable += digest(unset#);}"},
    {"statement", 4, UNSET,
     "{$(uint|ulong|uchar|float) sum;uint expected = 0;for (int k = 0, end = $trips; k < end; k++) "
     "sum += in[g + k] & 15, expected += in[g + k] & 15;EXPECT(#, sum == expected);$variable += (uint)sum;}"},
    {"statement", 3, UNSET,
     "{$number_type$length unset#;unset#.y = $u & 127;EXPECT(#, unset#.x == 0);$variable += digest(unset#);}"},
    {"kept", 8, UNSET,
     "$T=(bool|$any_type|$any_type)$T unset#;$Read=(digest(unset#))$Change=(unset# = ($T)(1);)$lifetime"},
    {0},
};
