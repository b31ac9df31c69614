// Telling the user of faults. Each kind is reported once for a location in the source, and its repeats are counted.
#pragma once

#include "device/check/checker.h"

// Who came to a barrier.
typedef struct Attendance {
    const char *team;
    uint32_t size, count;
    const WeftItem *absentee; // the first
} Attendance;

void report_access(Checker *checker, Fault fault, const Access *access);
// Of a value that `read` took from unwritten memory.
void report_use(Checker *checker, const Access *read, WeftItem *user, uint32_t site);
void report_race(Checker *checker, const Access *access, Stamp rival, bool rival_writes);
void report_image_write(Checker *checker, WeftItem *item, uint32_t site, const WeftImage *image, const int32_t at[3],
                        uint32_t level);
void report_barrier(Checker *checker, WeftItem *item, const Attendance *attendance);
void report_division(Checker *checker, WeftItem *item, uint32_t site);
// When the launch ends: the repeats, and what could not be checked.
void report_summary(const Checker *checker);
