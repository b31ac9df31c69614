// Makes the device's UUID from the processor and the machine's id, and the driver's from its version and build. Each is
// a hash, in the form of RFC 9562's version 8.
#include "icd/platform/device_uuid.h"

#include "contracts/compiler_protocol.h"
#include "device/arch/cpu.h"
#include "icd/common/feature_lists.h"
#include "runtime/platform/device.h"
#include "support/allocate.h"
#include "support/hash.h"

#include <stdio.h>
#include <string.h>

static cl_int answer_hash(const InfoSink *sink, Hash hash) {
    cl_uchar uuid[CL_UUID_SIZE_KHR];
    memcpy(uuid, &hash, sizeof uuid);
    uuid[6] = (uuid[6] & 0x0f) | 0x80;
    uuid[8] = (uuid[8] & 0x3f) | 0x80;
    return info_bytes(sink, uuid, sizeof uuid);
}

// Many containers have no machine id, and it is then left out.
static void add_machine_id(Hash *hash) {
    char id[32];
    FILE *file = open_stream("/etc/machine-id");
    if (!file) return;
    hash_add(hash, id, fread(id, 1, sizeof id, file));
    (void)fclose(file);
}

// The root device's cores are left out: they change with the affinity mask, and its identifier must not.
cl_int answer_device_uuid(const InfoSink *sink, cl_device_id device) {
    char model[CPU_NAME_SIZE];
    cpu_model_name(model);
    Hash hash = hash_of(DRIVER_NAME, sizeof DRIVER_NAME);
    hash_add_text(&hash, model);
    add_machine_id(&hash);
    if (device->parent) hash_add(&hash, &device->cores, sizeof device->cores);
    return answer_hash(sink, hash);
}

cl_int answer_driver_uuid(const InfoSink *sink) {
    Hash hash = hash_of(DRIVER_NAME WEFTCL_VERSION, sizeof DRIVER_NAME WEFTCL_VERSION);
    hash_add_text(&hash, weftcl_build_id);
    return answer_hash(sink, hash);
}
