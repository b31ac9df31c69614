// Takes a launch's inputs out of its grid and its block of arguments, and compares them with a candidate's constants.
#include "runtime/tuning/inputs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static uint64_t value_of(Inputs inputs, uint64_t input) {
    if (input < WEFT_FIRST_ARGUMENT_INPUT) return inputs.grid->global_size[input];
    const ArgumentDescription *argument = &inputs.kernel->arguments[input - WEFT_FIRST_ARGUMENT_INPUT];
    uint64_t value = 0;
    memcpy(&value, (const char *)inputs.grid->arguments + argument->offset, MIN(argument->size, sizeof value));
    return value;
}

WeftConstants inputs_read(Inputs inputs, uint64_t set) {
    WeftConstants constants = {.inputs = set};
    FOR_EACH_INPUT (input, set) constants.values[input] = value_of(inputs, input);
    return constants;
}

bool inputs_match(Inputs inputs, const WeftConstants *constants) {
    FOR_EACH_INPUT (input, constants->inputs)
        if (constants->values[input] != value_of(inputs, input)) return false;
    return true;
}

void inputs_drop_changed(Inputs inputs, WeftConstants *constants) {
    FOR_EACH_INPUT (input, constants->inputs) {
        if (constants->values[input] == value_of(inputs, input)) continue;
        constants->inputs &= ~(1ull << input);
        constants->values[input] = 0;
    }
}

void inputs_describe(const KernelDescription *kernel, const WeftConstants *constants, char *text, size_t size) {
    static const char *const sizes[] = {"global size x", "global size y", "global size z"};
    size_t length = 0;
    *text = '\0';
    FOR_EACH_INPUT (input, constants->inputs) {
        const char *name = input < WEFT_FIRST_ARGUMENT_INPUT
                               ? sizes[input]
                               : kernel->arguments[input - WEFT_FIRST_ARGUMENT_INPUT].name;
        if (length < size)
            length += (size_t)snprintf(text + length, size - length, "%s%s = %" PRIu64, length ? ", " : "", name,
                                       constants->values[input]);
    }
}
