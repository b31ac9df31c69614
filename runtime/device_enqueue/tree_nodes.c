// HEAD
#include "runtime/device_enqueue/tree_nodes.h"

QueueUse *find_queue(const Family *family, WeftQueue handle) {
    for (unsigned i = 0; i < family->queue_count; i++)
        if (family->queues[i].handle == handle) return &family->queues[i];
    return NULL;
}

void remove_obstacle(Member *member) {
    if (--member->obstacles) return;
    member->next = member->family->ready;
    member->family->ready = member;
}
