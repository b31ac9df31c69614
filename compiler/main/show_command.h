// The command `weftcl-compiler show`, which compiles a kernel of a source file and prints one of its stages.
#pragma once

// The arguments begin with the command's name. Returns the exit status.
int run_show_command(int argc, char **argv);
