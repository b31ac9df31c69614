// The weftcl-compiler process: starting it unseen by the host, and opening connections to it.
#pragma once

// A stream socket for one request and its reply, or -1 with errno set. If the helper was just leaving, the socket
// closes without a reply, and the next connection starts a new one.
int compiler_connect(void);

// Where the helper should be, for messages.
const char *compiler_path(void);
