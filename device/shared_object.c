// An object goes into a memfd and is opened through /proc, so loading needs no writable or executable folder.
#include "device/shared_object.h"

#include "device/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LABEL_SIZE = 64, PROCESS_ID_SIZE = 16, PADDING_SIZE = 2 * 64 + 1, PATH_SIZE = 64 + PADDING_SIZE };

static bool has_debug_information(const void *image, size_t size) {
    static const char section[] = ".debug_info";
    return memmem(image, size, section, sizeof section) != NULL;
}

// dlopen takes two objects of one name for the same, and descriptor numbers come round again. So the path spells
// out the inode's number, which no other loaded object has, in steps that lead nowhere: "/" for 0 and "./" for 1.
static void spell_in_padding(uint64_t number, char *padding) {
    for (; number; number >>= 1) padding = stpcpy(padding, number & 1 ? "./" : "/");
}

static bool find_path(int file, char path[PATH_SIZE]) {
    // A debugger opens this path too, and to it /proc/self is another process. getpid() is wrong when /proc
    // belongs to an outer namespace.
    char process[PROCESS_ID_SIZE] = "", padding[PADDING_SIZE] = "";
    struct stat status;
    if (readlink("/proc/self", process, sizeof process - 1) < 0 || fstat(file, &status)) return false;
    spell_in_padding(status.st_ino, padding);
    snprintf(path, PATH_SIZE, "/proc/%s/fd/%s%d", process, padding, file);
    return true;
}

const char *shared_object_open(SharedObject *object, const char *path, const char *symbol) {
    *object = (SharedObject){.file = -1};
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle) return dlerror();
    object->symbol = dlsym(handle, symbol);
    if (!object->symbol) {
        dlclose(handle);
        return "the object lacks its entry symbol";
    }
    object->handle = handle;
    return NULL;
}

static const char *open_image(SharedObject *object, int file, const void *image, size_t size, const char *symbol) {
    char path[PATH_SIZE];
    if (!file_write(file, 0, image, size)) return strerrordesc_np(errno);
    return find_path(file, path) ? shared_object_open(object, path, symbol) : "/proc is not mounted";
}

const char *shared_object_load(SharedObject *object, const void *image, size_t size, const char *label,
                               const char *symbol) {
    *object = (SharedObject){.file = -1};
    char name[LABEL_SIZE];
    snprintf(name, sizeof name, "weftcl:%s", label);
    int file = file_keep(memfd_create(name, MFD_CLOEXEC));
    if (file < 0) return strerrordesc_np(errno);
    const char *failure = open_image(object, file, image, size, symbol);
    if (!failure && has_debug_information(image, size))
        object->file = file;
    else
        close(file);
    return failure;
}

void shared_object_unload(SharedObject *object) {
    if (!object->handle) return;
    dlclose(object->handle);
    if (object->file >= 0) close(object->file);
    object->handle = NULL;
}
