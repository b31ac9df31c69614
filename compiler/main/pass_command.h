// The command `weftcl-compiler passes`, which runs the passes that it is given on textual IR.
#pragma once

int run_pass_command(int argc, char **argv);
