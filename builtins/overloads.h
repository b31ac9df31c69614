// Macros that define all the overloads of a built-in at once: for each type, vector size and address space. A "size" is
// the number of a vector's components, or empty for a scalar, so that type##n names either. For example, EACH_SIZE(F,
// int) expands to F(, int) F(2, int) F(3, int) F(4, int) F(8, int) F(16, int).
#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define OVERLOAD __attribute__((overloadable))
// For a function that touches no memory but constant tables. The compiler may keep it out of line.
#define CONST_OVERLOAD __attribute__((overloadable, const))
// These two are for helper functions, which are inlined and simplified when the library is built.
#define INLINE static inline __attribute__((always_inline))
#define INLINE_OVERLOAD __attribute__((overloadable, always_inline))
#define UNUSED __attribute__((unused))

// Each of these expands F(item, ...) for every item of its list.
#define EACH_VECTOR_SIZE(F, ...)                                                                                       \
    F(2, ##__VA_ARGS__) F(3, ##__VA_ARGS__) F(4, ##__VA_ARGS__) F(8, ##__VA_ARGS__) F(16, ##__VA_ARGS__)
#define EACH_SIZE(F, ...) F(, ##__VA_ARGS__) EACH_VECTOR_SIZE(F, ##__VA_ARGS__)
#define EACH_POWER_OF_TWO(F, ...) F(2, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)

#define EACH_SIGNED(F, ...) F(char, ##__VA_ARGS__) F(short, ##__VA_ARGS__) F(int, ##__VA_ARGS__) F(long, ##__VA_ARGS__)
#define EACH_UNSIGNED(F, ...)                                                                                          \
    F(uchar, ##__VA_ARGS__) F(ushort, ##__VA_ARGS__) F(uint, ##__VA_ARGS__) F(ulong, ##__VA_ARGS__)
#define EACH_INTEGER(F, ...) EACH_SIGNED(F, ##__VA_ARGS__) EACH_UNSIGNED(F, ##__VA_ARGS__)
#define EACH_FLOAT(F, ...) F(half, ##__VA_ARGS__) F(float, ##__VA_ARGS__) F(double, ##__VA_ARGS__)
#define EACH_TYPE(F, ...) EACH_INTEGER(F, ##__VA_ARGS__) EACH_FLOAT(F, ##__VA_ARGS__)

#define EACH_WRITABLE_SPACE(F, ...)                                                                                    \
    F(private, ##__VA_ARGS__) F(global, ##__VA_ARGS__) F(local, ##__VA_ARGS__) F(generic, ##__VA_ARGS__)
#define EACH_SPACE(F, ...) EACH_WRITABLE_SPACE(F, ##__VA_ARGS__) F(constant, ##__VA_ARGS__)

// F(component's selector, ...) for each component, separated by commas: COMPONENTS_2(F, x) is F(s0, x), F(s1, x).
#define COMPONENTS_2(F, ...) F(s0, __VA_ARGS__), F(s1, __VA_ARGS__)
#define COMPONENTS_3(F, ...) COMPONENTS_2(F, __VA_ARGS__), F(s2, __VA_ARGS__)
#define COMPONENTS_4(F, ...) COMPONENTS_3(F, __VA_ARGS__), F(s3, __VA_ARGS__)
#define COMPONENTS_8(F, ...)                                                                                           \
    COMPONENTS_4(F, __VA_ARGS__), F(s4, __VA_ARGS__), F(s5, __VA_ARGS__), F(s6, __VA_ARGS__), F(s7, __VA_ARGS__)
#define COMPONENTS_16(F, ...)                                                                                          \
    COMPONENTS_8(F, __VA_ARGS__), F(s8, __VA_ARGS__), F(s9, __VA_ARGS__), F(sa, __VA_ARGS__), F(sb, __VA_ARGS__),      \
        F(sc, __VA_ARGS__), F(sd, __VA_ARGS__), F(se, __VA_ARGS__), F(sf, __VA_ARGS__)

// These define all the vector overloads of `result name(a, ...)`, by calling the scalar one for each component.
#define BY_COMPONENT_1(result, name, a) EACH_VECTOR_SIZE(WRAPPER_1, result, name, a)
#define BY_COMPONENT_2(result, name, a, b) EACH_VECTOR_SIZE(WRAPPER_2, result, name, a, b)
#define BY_COMPONENT_3(result, name, a, b, c) EACH_VECTOR_SIZE(WRAPPER_3, result, name, a, b, c)

#define CALL_1(s, name) name(x.s)
#define CALL_2(s, name) name(x.s, y.s)
#define CALL_3(s, name) name(x.s, y.s, z.s)
#define WRAPPER_1(n, result, name, a)                                                                                  \
    CONST_OVERLOAD result##n name(a##n x) { return (result##n)(COMPONENTS_##n(CALL_1, name)); }
#define WRAPPER_2(n, result, name, a, b)                                                                               \
    CONST_OVERLOAD result##n name(a##n x, b##n y) { return (result##n)(COMPONENTS_##n(CALL_2, name)); }
#define WRAPPER_3(n, result, name, a, b, c)                                                                            \
    CONST_OVERLOAD result##n name(a##n x, b##n y, c##n z) { return (result##n)(COMPONENTS_##n(CALL_3, name)); }

// Converts a scalar, or each component of a vector, as a cast does in C.
#define CAST(n, type, x) CAST_##n(type##n, x)
#define CAST_(type, x) ((type)(x))
#define CAST_2(type, x) __builtin_convertvector(x, type)
#define CAST_3 CAST_2
#define CAST_4 CAST_2
#define CAST_8 CAST_2
#define CAST_16 CAST_2
