// All that the driver knows about the processor's architecture. cpu_x86.c implements it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct InstructionSet {
    const char *name;
    unsigned vector_bits;
} InstructionSet;

// The best that this processor and its operating system support, but none above `cap` (a name, or NULL).
const InstructionSet *cpu_instruction_set(const char *cap);

enum { CPU_NAME_SIZE = 49 };
void cpu_model_name(char name[CPU_NAME_SIZE]);

// One turn of a spin loop.
void cpu_relax(void);

// Rounding, subnormal handling, exception masks and exception flags.
typedef uint32_t FloatMode;
// Sets round-to-nearest with all exceptions masked, and returns the mode that was there.
FloatMode cpu_enter_float_mode(bool flush_subnormals);
void cpu_restore_float_mode(FloatMode mode);

// Calls function(data) on the stack that ends at `top`, a multiple of 16. Debuggers unwind through it.
void cpu_call_on_stack(void *top, void (*function)(void *), void *data);

// Pushes the registers that a call must preserve, calls function(data, stack pointer), and pops them. So a function
// that overwrites the stack from there up with an earlier copy makes that earlier call return again.
void cpu_call_with_registers_saved(void (*function)(void *data, void *stack_pointer), void *data);

// Readies the stack that ends at `top`, a multiple of 16, and gives its stack pointer. The first switch to it calls
// function(data), which must not return.
void *cpu_prepare_stack(void *top, void (*function)(void *), void *data);
// Saves the stack pointer and goes on where another stack left off. The floating-point mode stays as it is.
void cpu_switch_stack(void **saved, void *stack_pointer);
