// The command `weftcl-compiler serve`, which only the driver runs.
#pragma once

// Answers requests from SERVER_DESCRIPTOR until the host goes or falls idle. Gives the exit status.
int run_server(void);
