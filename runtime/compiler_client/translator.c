// Looks for the SPIR-V translator at the path in WEFTCL_SPIRV_TRANSLATOR, or else beside the compiler and then where
// Debian installs it.
#include "runtime/compiler_client/translator.h"

#include "runtime/compiler_client/compiler_process.h"
#include "support/settings.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUNDLED_TRANSLATOR "llvm-spirv" // beside the compiler
#define PACKAGED_TRANSLATOR "/usr/bin/llvm-spirv-15"

static char translator[PATH_MAX];

static bool try_translator(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0 && realpath(path, translator))
        return true;
    *translator = '\0';
    return false;
}

static void find_translator(void) {
    const char *chosen = setting_text(SETTING_SPIRV_TRANSLATOR), *compiler = compiler_path(),
               *name = strrchr(compiler, '/');
    char bundled[PATH_MAX];
    (void)snprintf(bundled, sizeof bundled, "%.*s/" BUNDLED_TRANSLATOR, name ? (int)(name - compiler) : 0, compiler);
    if (!try_translator(chosen ? chosen : bundled) && !chosen) try_translator(PACKAGED_TRANSLATOR);
}

const char *translator_path(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_translator);
    return *translator ? translator : NULL;
}

bool claims_opencl_3_1(void) { return !setting_has(SETTING_OPENCL_VERSION, "3.0") && translator_path(); }
