// The process that the server forks for one request.
#pragma once

// Reads a request from the connection, answers it, and exits: with 0 if it answered.
_Noreturn void run_worker(int connection);
