// The driver's link to weftcl-compiler, which starts on first need. Every call blocks until its reply is there, and
// any number of threads may call at once. A reply that is not HELPER_OK says why in its log. Free every reply.
#pragma once

#include "compiler/protocol.h"

// Each of these gives portable bitcode. Options may be null.
HelperReply helper_compile(ByteSpan source, const char *options, const EmbeddedHeader *headers, size_t header_count);
HelperReply helper_build(ByteSpan source, const char *options);
HelperReply helper_link(const ByteSpan *bitcodes, size_t count, const char *options);

// Checks that a stored binary's bitcode makes an executable, and describes it. The reply has no output.
HelperReply helper_describe(ByteSpan bitcode, const char *options);

// Each of these gives an ELF shared object for an executable's bitcode. `instruction_set` is as in target_open().
// A kernel whose compilation crashes or passes a limit is tried again at width 1.
HelperReply helper_make_kernel(ByteSpan bitcode, const char *kernel, const char *instruction_set,
                               const CodeOptions *options);
// Every load of this object is a fresh set of variables, at WEFT_VARIABLES_SYMBOL: WeftLaunch.variables.
HelperReply helper_make_variables(ByteSpan bitcode, const char *instruction_set);

// Makes a reply again from a copy of an earlier reply's `message`, as the cache stores it. Starts no helper.
HelperReply helper_restore_reply(ByteSpan message);

void helper_free_reply(HelperReply *reply);
