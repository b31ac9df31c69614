// Gives the maths tests what each function should return, the arguments to try it on, and the measure of its error.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { OF_X, OF_X_Y, OF_X_N } Shape; // n is an int.

typedef struct {
    const char *call; // An OpenCL C expression in x, y and n. It may store into `other` and `count`.
    Shape shape;
    long double (*exact)(long double x, long double y); // n arrives as y.
    double ulps;                                        // The specification's bound. 0 means correctly rounded.
    double low, high;                                   // The range of x that deserves most of the samples.
} MathFunction;

extern const MathFunction math_functions[];
extern const size_t math_function_count;

// Floats are held as doubles.
typedef struct {
    double x, y;
} Arguments;

// The first indices give the combinations of special values; the rest are random, in several distributions.
Arguments sample_arguments(const MathFunction *function, bool single, size_t index);

// Infinite if a NaN, an infinity or a zero of a certain sign is prescribed, and `got` is anything else.
double ulp_error(double got, long double exact, bool single);
bool within_bound(const MathFunction *function, double got, long double exact, bool single);
