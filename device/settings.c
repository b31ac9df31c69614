// Reads and checks the WEFTCL_* environment variables.
#include "device/settings.h"

#include "device/log.h"

#include <ctype.h>
#include <errno.h>
#include <linux/limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    SettingKind kind;
    const char *choices;
} settings[] = {
#define ROW(name, kind, choices) {"WEFTCL_" #name, kind, choices},
    WEFT_SETTINGS(ROW)
#undef ROW
};

// Copies, because the host may change its environment later.
static char values[SETTING_COUNT][PATH_MAX];

static const char *next_item(const char *list) {
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : NULL;
}

static bool list_has(const char *list, const char *item, size_t length) {
    for (; list; list = next_item(list))
        if (strcspn(list, ",") == length && !memcmp(list, item, length)) return true;
    return false;
}

static bool list_is_within(const char *list, const char *choices) {
    for (; list; list = next_item(list))
        if (!list_has(choices, list, strcspn(list, ","))) return false;
    return true;
}

static bool parse_size(const char *text, uint64_t *size) {
    static const char units[] = "KMG";
    char *end;
    errno = 0;
    *size = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || errno) return false;
    if (!*end) return true;
    const char *unit = strchr(units, toupper((unsigned char)*end));
    return unit && !end[1] && !__builtin_mul_overflow(*size, UINT64_C(1024) << 10 * (unit - units), size);
}

// What the value should have been, or NULL if it is good.
static const char *unmet_need(Setting setting, const char *text) {
    const char *choices = settings[setting].choices;
    uint64_t size;
    if (strlen(text) >= PATH_MAX) return "a shorter value";
    switch (settings[setting].kind) {
    case SETTING_IS_SIZE: return parse_size(text, &size) ? NULL : "a size such as 500M";
    case SETTING_IS_CHOICE: return list_has(choices, text, strlen(text)) ? NULL : "one of ";
    case SETTING_IS_LIST: return list_is_within(text, choices) ? NULL : "one or more of ";
    default: return NULL;
    }
}

static void read_settings(void) {
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        const char *text = secure_getenv(settings[setting].name);
        if (!text || !*text) continue;
        const char *need = unmet_need(setting, text);
        const char *choices = settings[setting].choices;
        if (need)
            log_always("ignoring %s=%.80s: expected %s%s", settings[setting].name, text, need, choices ? choices : "");
        else
            memcpy(values[setting], text, strlen(text) + 1);
    }
}

const char *setting_text(Setting setting) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return *values[setting] ? values[setting] : NULL;
}

uint64_t setting_number(Setting setting, uint64_t fallback) {
    const char *text = setting_text(setting);
    uint64_t number;
    return text && parse_size(text, &number) ? number : fallback;
}

bool setting_has(Setting setting, const char *choice) {
    return list_has(setting_text(setting), choice, strlen(choice));
}
