// Opens connections to the compiler server, weftcl-compiler, and starts it if it is not running.
#pragma once

// Returns a stream socket for one request and its reply, or -1 with errno set. If the server was just exiting, the
// socket closes without a reply, and the next connection starts a new server.
int compiler_connect(void);

// Where the compiler's executable should be.
const char *compiler_path(void);
