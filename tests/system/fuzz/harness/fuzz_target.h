// The interface of a fuzz target, which defines make_seeds and try_input, and the utilities that all targets share.
// `TARGET [-FLAG...] CORPUS` puts seeds in the folder CORPUS, and then runs libFuzzer on it.
#pragma once

#include "contracts/compiler_protocol.h"
#include "support/allocate.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Runs once, with the kernel cache off.
void make_seeds(void);
void try_input(ByteSpan input);

void add_seed(ByteSpan seed);
static inline ByteSpan span_of_text(const char *text) { return (ByteSpan){text, strlen(text)}; }
bool spans_equal(ByteSpan a, ByteSpan b);
const char *scratch_folder(void);
void write_whole_file(const char *path, ByteSpan content);

// A socket from which these bytes can be read, and then nothing.
int socket_holding(ByteSpan bytes);
// The bytes that message_send() makes of a message. The caller deallocates them.
ByteSpan as_sent(ByteSpan message);

_Noreturn void fail_check(const char *file, int line, const char *condition);
#define CHECK(condition) ((condition) ? (void)0 : fail_check(__FILE__, __LINE__, #condition))
