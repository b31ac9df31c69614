// Lists the rounding modes, with the suffixes (_rte, _rtz, _rtp and _rtn) that select them in a built-in's name.
#pragma once

typedef enum Rounding { TO_NEAREST_EVEN, TOWARD_ZERO, TOWARD_POSITIVE, TOWARD_NEGATIVE } Rounding;

// These expand F(suffix, mode, ...) for each mode. The directed modes are all but rounding to nearest.
#define EACH_DIRECTED_ROUNDING(F, ...)                                                                                 \
    F(_rtz, TOWARD_ZERO, __VA_ARGS__) F(_rtp, TOWARD_POSITIVE, __VA_ARGS__) F(_rtn, TOWARD_NEGATIVE, __VA_ARGS__)
#define EACH_ROUNDING(F, default_mode, ...)                                                                            \
    F(, default_mode, __VA_ARGS__) F(_rte, TO_NEAREST_EVEN, __VA_ARGS__) EACH_DIRECTED_ROUNDING(F, __VA_ARGS__)
