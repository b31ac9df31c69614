// The command `weftcl-compiler passes`, which runs chosen passes on textual IR and prints the result.
#pragma once

// The arguments begin with the command's name. Returns the exit status.
int run_pass_command(int argc, char **argv);
