// Expands rules from the top down. Each use of a rule sees the traits of its place.
#include "tests/oracle/support/derive.h"

#include "tests/oracle/support/grammar.h"
#include "tests/support/test.h"

#include <ctype.h>

enum { MOST_NESTING = 3, MOST_DEPTH = 2 };

typedef struct Scope {
    unsigned traits, nesting, depth;
    unsigned number, exit;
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

static void expand(Deriver *deriver, FILE *to, Scope scope, const char *text, const char *end);

static const Rule *choose_rule(Deriver *deriver, const char *symbol, unsigned traits, const Rule **simplest) {
    const Rule *const tables[] = {expression_rules, statement_rules}, *chosen = NULL;
    unsigned total = 0;
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const Rule *rule = tables[i]; rule->symbol; rule++) {
            if (strcmp(rule->symbol, symbol) || rule->needs & ~traits) continue;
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
    if (rule->gives & HAS_COUNTER) scope.counters[scope.counter_count++] = scope.number;
    if (rule->gives & HAS_EXIT) scope.exit = scope.number;
    if (strchr(rule->text, '#')) scope.number = ++deriver->last_number;
    return scope;
}

static char *derive_rule(Deriver *deriver, Scope scope, const char *symbol) {
    unsigned traits = scope.traits | (scope.depth < MOST_DEPTH ? DEEPER : 0) |
                      (scope.nesting < MOST_NESTING && deriver->fuel ? NESTS : 0);
    const Rule *simplest = NULL, *rule = choose_rule(deriver, symbol, traits, &simplest);
    Parts *parts = deriver->parts;
    unsigned part = simplest ? parts->count++ : 0;
    CHECK(part < MOST_PARTS, "the kernel has too many parts");

    char *text, *remembered[10] = {0};
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    scope = enter(deriver, scope, rule);
    scope.remembered = remembered;
    expand(deriver, stream, scope, rule->text, strchr(rule->text, '\0'));
    fclose(stream);
    for (size_t i = 0; i < COUNT(remembered); i++) free(remembered[i]);

    if (!simplest) return text;
    parts->end[part] = parts->count;
    if (!parts->is_left_out[part]) return text;
    free(text);
    return strdup(simplest->text);
}

static char *derive_symbol(Deriver *deriver, Scope scope, const char *symbol) {
    if (!strcmp(symbol, "counter")) return format_text("k%u", scope.counters[draw(deriver, scope.counter_count)]);
    if (!strcmp(symbol, "exit")) return format_text("exit%u", scope.exit);
    if (strcmp(symbol, "component") && strcmp(symbol, "swizzle")) return derive_rule(deriver, scope, symbol);
    char digits[17] = "";
    for (unsigned i = 0; i < (strcmp(symbol, "swizzle") ? 1 : deriver->vector_length); i++)
        digits[i] = "0123456789abcdef"[draw(deriver, deriver->vector_length)];
    return strdup(digits);
}

// These two take what follows a dollar sign, and return what is left.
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

static const char *expand_name(Deriver *deriver, FILE *to, Scope scope, const char *text) {
    char **slot = isdigit(*text) ? &scope.remembered[*text - '0'] : NULL;
    if (isupper(*text) || (slot && text[1] != '=')) {
        fputs(slot ? *slot : deriver->capitals[*text - 'A'], to);
        return text + 1;
    }
    if (slot) text += 2;
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    char *symbol = strndup(text, length), *derived = derive_symbol(deriver, scope, symbol);
    fputs(derived, to);
    free(symbol);
    if (slot)
        *slot = derived;
    else
        free(derived);
    return text + length;
}

static void expand(Deriver *deriver, FILE *to, Scope scope, const char *text, const char *end) {
    while (text < end) {
        char next = *text++;
        if (next == '$')
            text = (*text == '(' ? expand_alternatives : expand_name)(deriver, to, scope, text);
        else if (next == '#')
            fprintf(to, "%u", scope.number);
        else
            fputc(next, to);
    }
}

void derive(Deriver *deriver, FILE *to, unsigned traits, const char *text) {
    expand(deriver, to, (Scope){.traits = traits}, text, strchr(text, '\0'));
}
