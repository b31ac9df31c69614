// Derives a kernel's work-group and sub-group sizes from its attributes, its private memory and the device's limits.
#include "runtime/program/group_limits.h"

#include "device/launch/launch.h"
#include "device/machine/limits.h"

#include <sys/param.h>

size_t kernel_group_limit(const KernelDescription *description) {
    size_t limit = MAX(launch_group_limit(description->private_size), 1), required = 1;
    if (description->required_sub_group_count)
        limit = MIN(limit, description->required_sub_group_count * kernel_sub_group_size(description));
    for (int d = 0; d < 3; d++) required = MIN(required * description->required_group_size[d], limit);
    return required ? required : limit;
}

size_t kernel_sub_group_size(const KernelDescription *description) {
    uint32_t fixed = description->fixed_sub_group_size;
    return fixed ? fixed : device_limits()->sub_group_size;
}

size_t kernel_group_multiple(const KernelDescription *description) {
    uint32_t fixed = description->fixed_sub_group_size;
    return MIN(fixed ? fixed : device_limits()->group_multiple, kernel_group_limit(description));
}
