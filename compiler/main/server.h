// The command `weftcl-compiler serve MEMORY_MIB IDLE_MILLISECONDS`, which only the driver runs.
#pragma once

// Answers requests from SERVER_DESCRIPTOR until the host goes or falls idle. Gives the exit status.
int run_server(unsigned long memory_mib, int idle_milliseconds);
