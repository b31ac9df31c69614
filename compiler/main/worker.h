// A worker: the process that the compiler's server forks to answer one request from the driver.
#pragma once

// Reads a request from the connection, answers it, and exits. The exit status is 0 unless the server must answer for
// it.
_Noreturn void run_worker(int connection);
