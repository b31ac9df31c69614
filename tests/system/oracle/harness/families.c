// The table of the families of features, such as loops or locks, with the share of random kernels that gets each.
#include "tests/system/oracle/harness/families.h"

#include "tests/harness/test.h"

typedef struct Family {
    const char *name;
    unsigned percent; // of kernels
    Trait traits;
    Trait company; // what the family needs, or would show little without
} Family;

static const Family families[] = {
    {"loops", 60, LOOPS},
    {"jumps", 30, JUMPS},
    {"division", 15, DIVISION},
    {"wide", 15, WIDE},
    {"reals", 10, REALS},
    {"vectors", 14, VECTORS},
    {"arrays", 14, ARRAYS},
    {"structs", 7, STRUCTS},
    {"cells", 40, CELLS | OWNS_CELLS},
    {"atomics", 15, ATOMICS},
    {"calls", 12, CALLS},
    {"cursors", 20, CURSORS},
    {"groups", 20, 0, GROUPS},
    {"one_dimension", 55, ONE_DIMENSION},
    {"local_memory", 25, OWNS_LOCAL, GROUPS | BARRIERS},
    {"collectives", 5, COLLECTIVES, GROUPS | BARRIERS},
    {"sub_groups", 5, SUB_GROUPS, GROUPS | BARRIERS},
    {"divergent_calls", 12, DIVERGENT_CALLS | CONVERGES, GROUPS | LOOPS | MUST_MEET},
    {"overflows", 6, OVERFLOWS, GROUPS | BARRIERS},
    {"types", 8, TYPES, GROUPS | BARRIERS},
    {"casts", 4, CASTS},
    {"unset", 4, UNSET},
    {"polls", 6, POLLS},
    {"locks", 7, LOCKS, MUST_MEET},
    {"waits", 6, WAITS, GROUPS | MUST_MEET},
    {"lock_step", 4, LOCK_STEP, GROUPS | MUST_MEET},
};

typedef enum Choice { BY_CHANCE, ALWAYS, NEVER } Choice;

static void read_choices(Choice *choices) {
    char *list = strdup(getenv("ORACLE_FAMILIES") ?: ""), *rest;
    for (char *word = strtok_r(list, ",", &rest); word; word = strtok_r(NULL, ",", &rest)) {
        bool is_left_out = *word == '-';
        size_t i = 0;
        while (i < COUNT(families) && strcmp(families[i].name, word + is_left_out)) i++;
        CHECK(i < COUNT(families), "ORACLE_FAMILIES: %s lists no family '%s'", __FILE__, word + is_left_out);
        choices[i] = is_left_out ? NEVER : ALWAYS;
    }
    free(list);
}

Trait draw_families(Deriver *deriver) {
    Choice choices[COUNT(families)] = {BY_CHANCE};
    read_choices(choices);
    Trait traits = 0, left_out = 0;
    for (size_t i = 0; i < COUNT(families); i++) {
        bool is_drawn = draw(deriver, 100) < families[i].percent;
        if (choices[i] == NEVER)
            left_out |= families[i].traits;
        else if (is_drawn || choices[i] == ALWAYS)
            traits |= families[i].traits | families[i].company;
    }
    return traits & ~left_out;
}
