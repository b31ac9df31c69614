// Collects the problems and notes of `weftcl doctor` as text, and prints them after its listing.
#include "tools/weftcl/findings.h"

#include "tools/weftcl/text.h"

#include <stdarg.h>
#include <stdio.h>

static const char *problems = "", *notes = "";
static int count;

void problem(const char *format, ...) {
    va_list values;
    va_start(values, format);
    problems = text("%sProblem: %s\n", problems, text_from(format, values));
    va_end(values);
    count++;
}

void note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    notes = text("%sNote: %s\n", notes, text_from(format, values));
    va_end(values);
}

int problem_count(void) { return count; }

void print_findings(void) { printf("\n%s%s", notes, count ? problems : "WeftCL is ready.\n"); }
