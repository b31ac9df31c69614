// The sub-commands of `weftcl`. Each parses its own arguments, the first of which is its name, and returns the exit
// status.
#pragma once

#include <stdlib.h>

enum { EXIT_USAGE = 2 };

int run_command(int argc, char **argv);
int replay_command(int argc, char **argv);
int gdb_command(int argc, char **argv);
int doctor_command(int argc, char **argv);
int compile_command(int argc, char **argv);
int cache_command(int argc, char **argv);
