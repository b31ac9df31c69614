// Expands the grammar's rules into the text of a random kernel, from the top down. The traits of a place in the kernel
// decide which rules may be chosen there.
#include "tests/system/oracle/harness/derive.h"

#include "tests/harness/test.h"

#include <ctype.h>

enum { MOST_NESTING = 3, MOST_DEPTH = 2, NUMBER_LIMIT = 1024 };

static const char lower_case[] = "abcdefghijklmnopqrstuvwxyz", symbol_letters[] = "abcdefghijklmnopqrstuvwxyz_";

typedef struct Scope {
    Trait traits;
    unsigned nesting, depth, number;
    unsigned counters[MOST_NESTING], counter_count;
    char **remembered; // by digit
} Scope;

// SplitMix64.
unsigned draw(Deriver *deriver, unsigned count) {
    uint64_t bits = deriver->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) % count;
}

void bind_name(Deriver *deriver, const char *name, const char *text) {
    CHECK(deriver->binding_count < MOST_BINDINGS, "too many names are bound");
    deriver->bindings[deriver->binding_count++] = (Binding){strdup(name), strdup(text)};
}

void unbind_names(Deriver *deriver, unsigned count) {
    while (deriver->binding_count > count) {
        Binding *binding = &deriver->bindings[--deriver->binding_count];
        free(binding->name);
        free(binding->text);
    }
}

static const char *look_up(const Deriver *deriver, const char *name) {
    for (unsigned i = deriver->binding_count; i--;)
        if (!strcmp(deriver->bindings[i].name, name)) return deriver->bindings[i].text;
    FAIL("$%s is not bound", name);
}

static void expand(Deriver *deriver, FILE *to, Scope scope, const char *text, const char *end);

static const Rule *choose_rule(Deriver *deriver, const char *symbol, Trait traits, const Rule **simplest) {
    static const Rule *const tables[] = {expression_rules, statement_rules, control_flow_rules, value_rules,
                                         sub_group_rules,  waiting_rules,   lock_step_rules};
    const Rule *chosen = NULL;
    unsigned total = 0;
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const Rule *rule = tables[i]; rule->symbol; rule++) {
            if (*rule->symbol != *symbol || strcmp(rule->symbol, symbol)) continue;
            if (rule->needs & ~traits || rule->unless & traits) continue;
            if (!rule->weight)
                *simplest = rule;
            else if (draw(deriver, total += rule->weight) < rule->weight)
                chosen = rule;
        }
    CHECK(chosen, "no rule for $%s applies", symbol);
    return chosen;
}

static Scope enter(Deriver *deriver, Scope scope, const Rule *rule) {
    scope.traits = (scope.traits | rule->gives) & ~rule->takes;
    scope.nesting += !!(rule->needs & NESTS);
    scope.depth += !!(rule->needs & DEEPER);
    if (rule->needs & NESTS && deriver->fuel) deriver->fuel--;
    if (rule->gives & HAS_COUNTER) {
        CHECK(scope.counter_count < MOST_NESTING, "loops nest too deeply");
        scope.counters[scope.counter_count++] = scope.number;
    }
    if (strchr(rule->text, '#')) scope.number = ++deriver->last_number;
    CHECK(scope.number < NUMBER_LIMIT, "the kernel has too many numbered rules");
    return scope;
}

static char *derive_rule(Deriver *deriver, Scope scope, const char *symbol) {
    Trait traits = scope.traits | (scope.depth < MOST_DEPTH ? DEEPER : 0) |
                   (scope.nesting < MOST_NESTING && deriver->fuel ? NESTS : 0) |
                   (scope.counter_count > 1 ? IN_NESTED_LOOP : 0);
    const Rule *simplest = NULL, *rule = choose_rule(deriver, symbol, traits, &simplest);
    Parts *parts = deriver->parts;
    unsigned part = simplest ? parts->count++ : 0, binding_count = deriver->binding_count;
    CHECK(part < MOST_PARTS, "the kernel has too many parts");

    char *text, *remembered[10] = {0};
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    scope = enter(deriver, scope, rule);
    scope.remembered = remembered;
    expand(deriver, stream, scope, rule->text, strchr(rule->text, '\0'));
    fclose(stream);
    for (size_t i = 0; i < COUNT(remembered); i++) free(remembered[i]);
    unbind_names(deriver, binding_count);

    if (!simplest) return text;
    parts->end[part] = parts->count;
    if (!parts->is_left_out[part]) return text;
    free(text);
    return strdup(simplest->text);
}

static char *derive_symbol(Deriver *deriver, Scope scope, const char *symbol) {
    if (!strcmp(symbol, "counter")) return format_text("k%u", scope.counters[draw(deriver, scope.counter_count)]);
    if (strcmp(symbol, "component") && strcmp(symbol, "swizzle")) return derive_rule(deriver, scope, symbol);
    char digits[17] = "";
    for (unsigned i = 0; i < (strcmp(symbol, "swizzle") ? 1 : deriver->vector_length); i++)
        digits[i] = "0123456789abcdef"[draw(deriver, deriver->vector_length)];
    return strdup(digits);
}

// The functions below take what follows a dollar sign, and return what is left.
static const char *expand_alternatives(Deriver *deriver, FILE *to, Scope scope, const char *text) {
    const char *marks[32] = {text};
    unsigned count = 0;
    for (int depth = 1; depth;) {
        text++;
        depth += (*text == '(') - (*text == ')');
        if (!depth || (depth == 1 && *text == '|')) marks[++count] = text;
    }
    unsigned chosen = draw(deriver, count);
    expand(deriver, to, scope, marks[chosen] + 1, marks[chosen + 1]);
    return text + 1;
}

static const char *expand_symbol(Deriver *deriver, FILE *to, Scope scope, const char *text) {
    char **slot = isdigit(*text) ? &scope.remembered[*text - '0'] : NULL;
    if (slot && text[1] != '=') {
        fputs(*slot, to);
        return text + 1;
    }
    if (slot) text += 2;
    size_t length = strspn(text, symbol_letters);
    char *symbol = strndup(text, length), *derived = derive_symbol(deriver, scope, symbol);
    fputs(derived, to);
    free(symbol);
    if (slot)
        *slot = derived;
    else
        free(derived);
    return text + length;
}

static const char *expand_mark(Deriver *deriver, FILE *to, Scope scope, const char *text);

static const char *expand_name(Deriver *deriver, FILE *to, Scope scope, const char *text) {
    char *name = strndup(text, 1 + strspn(text + 1, lower_case));
    text += strlen(name);
    if (*text == '=') {
        char *value;
        size_t size;
        FILE *stream = open_memstream(&value, &size);
        text = expand_mark(deriver, stream, scope, text + 1);
        fclose(stream);
        bind_name(deriver, name, value);
        free(value);
    } else {
        fputs(look_up(deriver, name), to);
    }
    free(name);
    return text;
}

static const char *expand_mark(Deriver *deriver, FILE *to, Scope scope, const char *text) {
    if (*text == '(') return expand_alternatives(deriver, to, scope, text);
    return (isupper(*text) ? expand_name : expand_symbol)(deriver, to, scope, text);
}

static void expand(Deriver *deriver, FILE *to, Scope scope, const char *text, const char *end) {
    while (text < end) {
        char next = *text++;
        if (next == '$')
            text = expand_mark(deriver, to, scope, text);
        else if (next == '#')
            fprintf(to, "%u", scope.number);
        else
            fputc(next, to);
    }
}

void derive(Deriver *deriver, FILE *to, Trait traits, const char *text) {
    expand(deriver, to, (Scope){.traits = traits}, text, strchr(text, '\0'));
}
