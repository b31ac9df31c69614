// Answers the queries for the device's extensions, from the lists in contracts/features.h. Those that need the SPIR-V
// translator come last, and are cut off if it is not installed.
#include "icd/platform/extensions.h"

#include "icd/common/feature_lists.h"
#include "runtime/compiler_client/translator.h"
#include "support/allocate.h"

#include <string.h>

#define OWN_EXTENSIONS(X) WEFT_PLATFORM_EXTENSIONS(X) WEFT_LANGUAGE_EXTENSIONS(X)

static const cl_name_version extensions[] = {OWN_EXTENSIONS(NAME_VERSION) WEFT_TRANSLATOR_EXTENSIONS(NAME_VERSION)};
static const cl_name_version features[] = {WEFT_LANGUAGE_FEATURES(NAME_VERSION)};

static size_t count_extensions(void) {
    size_t translated = COUNT_OF(((cl_name_version[]){WEFT_TRANSLATOR_EXTENSIONS(NAME_VERSION)}));
    return COUNT_OF(extensions) - (translator_path() ? 0 : translated);
}

static bool list_has(const cl_name_version *list, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(list[i].name, name) == 0) return true;
    return false;
}

bool device_offers(const char *name) {
    return list_has(extensions, count_extensions(), name) || list_has(features, COUNT_OF(features), name);
}

cl_int answer_extension_names(const InfoSink *sink) {
    static const char own[] = OWN_EXTENSIONS(SPACE_AND_NAME);
    static const char all[] = OWN_EXTENSIONS(SPACE_AND_NAME) WEFT_TRANSLATOR_EXTENSIONS(SPACE_AND_NAME);
    return info_text(sink, (translator_path() ? all : own) + 1);
}

cl_int answer_extensions_with_version(const InfoSink *sink) {
    return info_bytes(sink, extensions, count_extensions() * sizeof *extensions);
}
