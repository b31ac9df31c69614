// Runs a family in rounds: a batch of the members that are ready, side by side, and then the bookkeeping. The newest
// generation goes first, so a recursion fills its queue by its depth and not by its breadth. Nothing here recurses.
// Between rounds no kernel runs, and so the lock is not needed.
#include "runtime/device_enqueue/launch_tree.h"

#include "device/threads/thread.h"
#include "runtime/device_enqueue/child_launch.h"
#include "runtime/device_enqueue/device_events.h"
#include "runtime/object/error.h"
#include "runtime/platform/context.h"
#include "runtime/schedule/termination.h"
#include "support/allocate.h"

#include <string.h>

enum { BATCH = 256 };

static void add_queue(Family *family, WeftQueue handle) {
    if (handle && !find_queue(family, handle)) family->queues[family->queue_count++].handle = handle;
}

static bool list_queues(Family *family) {
    const WeftLaunch *grid = &family->founder->launch->grid;
    const KernelDescription *description = family->founder->variants->description;
    family->queues = allocate_array(1 + description->argument_count, sizeof *family->queues);
    if (!family->queues) return false;
    add_queue(family, grid->default_queue);
    for (size_t i = 0; i < description->argument_count; i++) {
        if (description->arguments[i].kind != ARGUMENT_QUEUE) continue;
        WeftQueue handle;
        memcpy(&handle, (const char *)grid->arguments + description->arguments[i].offset, sizeof handle);
        add_queue(family, handle);
    }
    return true;
}

// A member's launch has ended: its children may start, and without any it is complete, as its ancestors may then be.
static void end_launch(Member *member) {
    for (Member *child = member->children, *next; child; child = next) {
        next = child->next;
        remove_obstacle(child);
    }
    while (!--member->unfinished && member->parent) {
        Member *parent = member->parent;
        if (parent->status == CL_COMPLETE) parent->status = member->status;
        announce_completion(member);
        deallocate(member);
        member = parent;
    }
}

static void run_members(void *data, Worker *worker, uint64_t first, uint64_t count) {
    (void)worker;
    Member **member = (Member **)data + first;
    cl_context context = (*member)->family->founder->context, outer = work_for(context);
    for (; count--; member++) {
        if (context->termination.phase) (*member)->status = CL_CONTEXT_TERMINATED_KHR; // so nothing is compiled
        if ((*member)->variants && (*member)->status == CL_COMPLETE) (*member)->status = run_child(*member);
    }
    work_for(outer);
}

static void run_round(Family *family) {
    // A debugger and check mode's reports are easier to follow with one child at a time.
    const Variants *variants = family->founder->variants;
    size_t count = 0, limit = variants->is_checked || variants->is_debugged ? 1 : BATCH;
    Member *batch[BATCH];
    for (Member *member; count < limit && (member = family->ready); family->ready = member->next) {
        member->queue->bytes -= member->queued_bytes;
        batch[count++] = member;
    }
    pool_run_range(family->pool, count, 1, run_members, (void *)batch);
    while (count) end_launch(batch[--count]);
}

cl_int family_run(const Founder *founder, Pool *pool) {
    Family family = {.founder = founder, .pool = pool, .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    if (!list_queues(&family)) return OUT_OF_MEMORY(founder->context);
    Member root = {.family = &family, .unfinished = 1};
    root.status = run_launch(&root, founder->variants, *founder->launch);
    if (founder->end_time) *founder->end_time = clock_now();
    end_launch(&root);
    while (root.unfinished) {
        if (!family.ready) {
            report_error(founder->context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                         "kernel %s has children that wait for events which nothing is left to complete",
                         founder->variants->description->name);
            abandon_waits(&family);
        }
        run_round(&family);
    }
    if (family.refusal.reason)
        report_error(founder->context, CL_INVALID_OPERATION, "an enqueue in kernel %s failed: %s",
                     family.refusal.kernel, family.refusal.reason);
    deallocate(family.queues);
    deallocate(family.events);
    pthread_mutex_destroy(&family.lock);
    return root.status;
}
