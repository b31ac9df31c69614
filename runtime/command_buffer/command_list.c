// Keeps recorded commands, and replays them.
#include "runtime/command_buffer/command_list.h"

#include "runtime/object/error.h"
#include "support/allocate.h"

static void destroy_step(void *object) {
    Step *step = object;
    if (step->command) command_discard(step->command);
    object_drop(step->kernel);
    object_drop(step->handle);
}

Step *step_create(void) { return object_create(sizeof(Step), OBJECT_STEP, NULL, destroy_step); }

static void destroy_command_list(void *object) {
    CommandList *script = object;
    for (size_t i = 0; i < script->count; i++) object_drop(script->steps[i]);
    deallocate(script->steps);
}

CommandList *command_list_create(void) {
    return object_create(sizeof(CommandList), OBJECT_SCRIPT, NULL, destroy_command_list);
}

static bool make_room(CommandList *script, size_t capacity) {
    Step **steps = reallocate_array(script->steps, capacity, sizeof(Step *));
    if (!steps) return false;
    script->steps = steps;
    script->capacity = capacity;
    return true;
}

CommandList *command_list_copy(const CommandList *script) {
    CommandList *copy = command_list_create();
    if (!copy || !make_room(copy, script->count)) {
        object_drop(copy);
        return NULL;
    }
    for (size_t i = 0; i < script->count; i++) command_list_append(copy, script->steps[i]);
    return copy;
}

bool command_list_append(CommandList *script, Step *step) {
    if (script->count == script->capacity && !make_room(script, 2 * script->capacity + 8)) return false;
    script->steps[script->count++] = object_hold(step);
    script->incomplete_count += !step->command;
    return true;
}

void command_list_replace(CommandList *script, size_t index, Step *step) {
    script->incomplete_count += !step->command;
    script->incomplete_count -= !script->steps[index]->command;
    object_drop(script->steps[index]);
    script->steps[index] = object_hold(step);
}

// A step can wait only for earlier ones, so the order of recording satisfies every sync point and barrier.
static cl_int run_replay(void *payload, Pool *pool) {
    const CommandList *script = *(CommandList **)payload;
    for (size_t i = 0; i < script->count; i++) {
        Command *command = script->steps[i]->command;
        if (command->object.context->termination.phase) return CL_CONTEXT_TERMINATED_KHR;
        TRY(command_perform(command, pool));
    }
    return CL_SUCCESS;
}

cl_int enqueue_replay(const Enqueue *request, CommandList *script) {
    static const CommandClass replay_command = {.run = run_replay};
    Command *command;
    TRY(command_create(request, &replay_command, sizeof(CommandList *), 1, &command));
    *(CommandList **)command_payload(command) = script;
    command->follows_pointers = true;
    command_hold(command, script);
    return command_submit(command);
}
