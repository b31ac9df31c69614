// OpenCL C: the built-ins that Clang does not declare. late_names.c says when each part is read.
#pragma clang system_header

#define __WEFT_FUNCTION __attribute__((overloadable))
#define __WEFT_POWERS(F, ...) F(, __VA_ARGS__) F(2, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define __WEFT_SIZES(F, ...) __WEFT_POWERS(F, __VA_ARGS__) F(3, __VA_ARGS__)
#define __WEFT_NARROW(F) __WEFT_SIZES(F, char) __WEFT_SIZES(F, uchar) __WEFT_SIZES(F, short) __WEFT_SIZES(F, ushort)
#define __WEFT_INTEGERS(F)                                                                                             \
    __WEFT_NARROW(F) __WEFT_SIZES(F, int) __WEFT_SIZES(F, uint) __WEFT_SIZES(F, long) __WEFT_SIZES(F, ulong)

#ifdef __weft_intel_sub_groups
#define __WEFT_SHUFFLES(n, type)                                                                                       \
    __WEFT_FUNCTION type##n intel_sub_group_shuffle(type##n, uint);                                                    \
    __WEFT_FUNCTION type##n intel_sub_group_shuffle_xor(type##n, uint);                                                \
    __WEFT_FUNCTION type##n intel_sub_group_shuffle_down(type##n, type##n, uint);                                      \
    __WEFT_FUNCTION type##n intel_sub_group_shuffle_up(type##n, type##n, uint);
__WEFT_INTEGERS(__WEFT_SHUFFLES)
__WEFT_SIZES(__WEFT_SHUFFLES, float)
__WEFT_SHUFFLES(, double)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_SHUFFLES(, half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable

#define __WEFT_BROADCAST(n, type) __WEFT_FUNCTION type##n intel_sub_group_broadcast(type##n, uint);
__WEFT_NARROW(__WEFT_BROADCAST)

#define __WEFT_COLLECTIVE(name)                                                                                        \
    __WEFT_FUNCTION char intel_sub_group_##name(char);                                                                 \
    __WEFT_FUNCTION uchar intel_sub_group_##name(uchar);                                                               \
    __WEFT_FUNCTION short intel_sub_group_##name(short);                                                               \
    __WEFT_FUNCTION ushort intel_sub_group_##name(ushort);
#define __WEFT_COLLECTIVES(form)                                                                                       \
    __WEFT_COLLECTIVE(form##_add) __WEFT_COLLECTIVE(form##_min) __WEFT_COLLECTIVE(form##_max)
__WEFT_COLLECTIVES(reduce)
__WEFT_COLLECTIVES(scan_exclusive)
__WEFT_COLLECTIVES(scan_inclusive)

#define __WEFT_READ(n, type, suffix, ...) __WEFT_FUNCTION type##n intel_sub_group_block_read##suffix##n(__VA_ARGS__);
#define __WEFT_WRITE(n, type, suffix, ...)                                                                             \
    __WEFT_FUNCTION void intel_sub_group_block_write##suffix##n(__VA_ARGS__, type##n);
#define __WEFT_BLOCKS(F, ...)                                                                                          \
    __WEFT_POWERS(F, uint, , __VA_ARGS__)                                                                              \
    __WEFT_POWERS(F, uchar, _uc, __VA_ARGS__)                                                                          \
    __WEFT_POWERS(F, ushort, _us, __VA_ARGS__)                                                                         \
    __WEFT_POWERS(F, uint, _ui, __VA_ARGS__)                                                                           \
    __WEFT_POWERS(F, ulong, _ul, __VA_ARGS__)
#define __WEFT_BUFFER(n, type, suffix, space)                                                                          \
    __WEFT_READ(n, type, suffix, const space type *) __WEFT_WRITE(n, type, suffix, space type *)
__WEFT_BLOCKS(__WEFT_BUFFER, __global)
__WEFT_BLOCKS(__WEFT_BUFFER, __local)
__WEFT_BLOCKS(__WEFT_READ, __read_only image2d_t, int2)
__WEFT_BLOCKS(__WEFT_WRITE, __write_only image2d_t, int2)
#ifdef __opencl_c_read_write_images
__WEFT_BLOCKS(__WEFT_READ, __read_write image2d_t, int2)
__WEFT_BLOCKS(__WEFT_WRITE, __read_write image2d_t, int2)
#endif
#endif

#ifdef __weft_popcnt
#define __WEFT_POPCNT(n, type) __WEFT_FUNCTION __attribute__((const)) type##n popcnt(type##n);
__WEFT_INTEGERS(__WEFT_POPCNT)
#endif

#ifdef __weft_counters
typedef volatile __global uint *counter32_t;
typedef volatile __global ulong *counter64_t;
// One overload hides all of Clang's.
#define __WEFT_COUNT(type, space)                                                                                      \
    __WEFT_FUNCTION type atomic_inc(volatile space type *);                                                            \
    __WEFT_FUNCTION type atomic_dec(volatile space type *);
__WEFT_COUNT(int, __global)
__WEFT_COUNT(int, __local)
__WEFT_COUNT(uint, __global)
__WEFT_COUNT(uint, __local)
__WEFT_COUNT(ulong, __global)
#endif

// printf, before OpenCL C 1.2.
#ifdef __cl_clang_variadic_functions
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
int printf(__constant const char *, ...) __attribute__((format(printf, 1, 2)));
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : disable
#endif
