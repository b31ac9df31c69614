// Records what `weftcl doctor` finds, so that it can all be printed together at the end.
#pragma once

// A problem keeps programs from running kernels. A note does not.
__attribute__((format(printf, 1, 2))) void problem(const char *format, ...);
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

int problem_count(void);
void print_findings(void);
