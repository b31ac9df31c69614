// Finds out why the ICD loader does not list WeftCL. It reads the loader's environment variables and .icd files as
// ocl-icd does, and reports the step that goes wrong.
#include "tools/weftcl/registration.h"

#include "tools/weftcl/findings.h"
#include "tools/weftcl/installation.h"
#include "tools/weftcl/text.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_FOLDER "/etc/OpenCL/vendors"

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool is_icd_name(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strcmp(dot, ".icd");
}

static bool mentions_weftcl(const char *path) { return strcasestr(basename(path), "weftcl"); }

static void examine_library(const char *library, const char *named_by) {
    const char *right = installed(DRIVER_FILE);
    if (strchr(library, '/') && access(library, F_OK) && errno == ENOENT)
        problem("%s names %s, which does not exist. WeftCL was moved or removed; this copy is %s", named_by, library,
                right);
    else if (!dlopen(library, RTLD_NOW))
        problem("%s names %s, which cannot be loaded (%s). This copy is %s", named_by, library, dlerror(), right);
    else
        problem("%s names %s, which loads, but the loader does not list it. It may be no driver. Or the loader is not "
                "ocl-icd: others take only a folder in OCL_ICD_VENDORS, and some serve one vendor alone",
                named_by, library);
}

// False if the file is not meant for WeftCL.
static bool examine_icd_file(const char *path) {
    char content[PATH_MAX] = "";
    struct stat status;
    FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    int failure = file ? 0 : errno;
    size_t length = file ? fread(content, 1, sizeof content - 1, file) : 0;
    if (file) (void)fclose(file);
    if (length && content[length - 1] == '\n') content[--length] = '\0';
    if (!mentions_weftcl(path) && !mentions_weftcl(content)) return false;

    if (!is_icd_name(path))
        problem("the loader passes over %s, since its name does not end in .icd", path);
    else if (!file)
        problem("%s cannot be read: %s", path, strerror(failure));
    else if (!length)
        problem("%s is empty. It should hold %s", path, installed(DRIVER_FILE));
    else if (strpbrk(content, "\r\n") || isspace(content[0]) || isspace(content[length - 1]))
        problem("%s has a Windows line ending, stray spaces or a second line, which the loader takes as part of the "
                "path. It should hold only %s",
                path, installed(DRIVER_FILE));
    else
        examine_library(content, path);
    return true;
}

static void examine_folder(const char *folder, const char *chosen_by) {
    const char *subject = chosen_by ? text("%s, which %s points to,", folder, chosen_by) : folder;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0 && errno != ENOENT) {
        problem("%s cannot be listed: %s", subject, strerror(errno));
        return;
    }
    bool is_registered = false;
    for (int i = 0; i < count; i++) is_registered |= examine_icd_file(text("%s/%s", folder, entries[i]->d_name));
    if (is_registered) return;
    const char *lack = count < 0 ? "does not exist" : "has no .icd file for WeftCL";
    if (chosen_by)
        problem("%s %s. The loader then looks nowhere else: unset %s, or use `weftcl run`", subject, lack, chosen_by);
    else
        problem("%s %s. Use `weftcl run`, or as root write this line into %s/weftcl.icd: %s", subject, lack, folder,
                installed(DRIVER_FILE));
}

void explain_absence(void) {
    static const char name[] = "OCL_ICD_VENDORS", older_name[] = "OPENCL_VENDOR_PATH";
    const char *chosen = variable(name), *other_folder = variable(older_name);
    const char *folder = other_folder ? other_folder : SYSTEM_FOLDER;
    if (!chosen) {
        examine_folder(folder, other_folder ? older_name : NULL);
        return;
    }

    const char *in_folder = text("%s/%s", folder, chosen);
    if (is_icd_name(chosen) && !strchr(chosen, '/') && !access(in_folder, F_OK)) chosen = in_folder;
    struct stat status;
    bool exists = !stat(chosen, &status), is_library = strstr(basename(chosen), ".so");
    if (exists ? S_ISDIR(status.st_mode) : !is_library)
        examine_folder(chosen, name);
    else if (is_library && mentions_weftcl(chosen))
        examine_library(chosen, name);
    else if (!examine_icd_file(chosen))
        problem("%s points to %s, which is not WeftCL's. Unset it, or use `weftcl run`", name, chosen);
}
