// Sends a request to the compiler process, bypassing the cache. Every call blocks until its reply is there, and any
// number of threads may call at once. A reply that is not COMPILER_OK says why in its log. Free every reply.
#pragma once

#include "contracts/compiler_protocol.h"

// A kernel whose compilation crashes or passes a limit is tried again at width 1, unless it is a tuning candidate.
CompilerReply compiler_send_request(CompilerRequest request);

// Decodes a copy of an earlier reply's `message`, as the cache stores it. It starts no compiler.
CompilerReply compiler_restore_reply(ByteSpan message);

void compiler_free_reply(CompilerReply *reply);
