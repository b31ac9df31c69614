// What one request to the compiler may take. These are macros, so that messages can spell them.
#pragma once

#define SOURCE_LIMIT_MIB 256
#define CONSTANTS_LIMIT_MIB 256 // of one kernel
#define MEMORY_LIMIT_MIB 4096
#define STACK_LIMIT_MIB 16
#define TIME_LIMIT_SECONDS 120  // of processor time
#define IDLE_MILLISECONDS 30000 // after which the helper leaves

#define SPELL(macro) SPELL_TOKEN(macro)
#define SPELL_TOKEN(token) #token
