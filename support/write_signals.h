// A write to a broken pipe or past the file size limit raises a signal that ends the process. Behind a shield, this
// thread's writes only fail.
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef struct Shield {
    bool is_raised;
    sigset_t mask, pending; // as they were before
} Shield;

void shield_raise(Shield *shield);
// Accepts a shield that was never raised.
void shield_lower(Shield *shield);
