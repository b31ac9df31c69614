// The macros that define tests (TEST, PROCESS_TEST) and check values (CHECK, EXPECT_EACH), on top of cmocka.
#pragma once

// cmocka.h relies on its user to include these.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    void (*body)(void);
    const char *const *environment; // NULL-terminated. Only tests with a process of their own have one.
} Test;

void register_test(Test test);

#define DEFINE_TEST(name, environment)                                                                                 \
    static void test_##name(void);                                                                                     \
    __attribute__((constructor)) static void register_##name(void) {                                                   \
        register_test((Test){#name, test_##name, environment});                                                        \
    }                                                                                                                  \
    static void test_##name(void)

// TEST(name) { ... } runs with `platform`, `device`, `context` and `queue` ready.
#define TEST(name) DEFINE_TEST(name, NULL)

// PROCESS_TEST(name, "WEFTCL_WIDTH=4", ...) { ... } runs in a new process with those settings, in which the driver
// is not loaded yet and cmocka has no signal handlers. It calls start_opencl() itself.
#define PROCESS_TEST(name, ...)                                                                                        \
    static const char *const environment_of_##name[] = {__VA_ARGS__ __VA_OPT__(, ) NULL};                              \
    DEFINE_TEST(name, environment_of_##name)

// cmocka's skip(), for a PROCESS_TEST.
_Noreturn void skip_own_process(const char *reason);

// Has the main thread dispose of an object when the test's body returns, and gives the object back.
void *dispose_later(void (*dispose)(void *), void *object);
#define free_later(block) dispose_later(free, block)

#define COUNT(array) (sizeof(array) / sizeof *(array))

__attribute__((format(printf, 3, 4))) _Noreturn void fail_at(const char *file, int line, const char *format, ...);
#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition, ...) ((condition) ? (void)0 : FAIL(__VA_ARGS__))

// Demands got[i] == want for each i below count. `want` is an expression in i, converted to the elements' type.
#define EXPECT_EACH(got, count, want)                                                                                  \
    for (size_t i = 0; i < (size_t)(count); i++) {                                                                     \
        __typeof__(*(got)) wanted_ = (want);                                                                           \
        CHECK((got)[i] == wanted_, "%s[%zu] is %.20Lg, not %.20Lg", #got, i, (long double)(got)[i],                    \
              (long double)wanted_);                                                                                   \
    }

#define EXPECT_CONTAINS(text, part) expect_contains_at(__FILE__, __LINE__, text, part)
void expect_contains_at(const char *file, int line, const char *text, const char *part);
