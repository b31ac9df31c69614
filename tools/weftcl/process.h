// Running other programs, which are found on the PATH. Failures have the exit status that a shell would give.
#pragma once

_Noreturn void become_program(char *const *arguments);

// Passes signals on to the program until it ends, and gives its exit status, or 128 plus the signal that ended it.
int supervise_program(char *const *arguments);
