// Makes a random kernel from a seed: it chooses the launch, the features and the types, and writes the fixed code
// around the random body.
#include "tests/system/oracle/harness/sample.h"

#include "tests/system/oracle/harness/families.h"

static const char *const unsigned_types[] = {"uchar", "ushort", "uint", "ulong"};

static size_t volume(const size_t sizes[3]) { return sizes[0] * (sizes[1] ?: 1) * (sizes[2] ?: 1); }

// The number of work-items that the range would have if no group were short.
static size_t padded_volume(const Range *range) {
    size_t result = 1;
    for (size_t d = 0; d < 3 && range->local[d]; d++)
        result *= (range->global[d] + range->local[d] - 1) / range->local[d] * range->local[d];
    return result;
}

static Range draw_range(Deriver *deriver, unsigned dimensions, Trait traits, bool is_tall) {
    static const size_t rows[] = {1, 2, 3, 4, 7, 8, 8, 12, 16, 16, 17, 24, 32, 32, 33, 64, 64, 100, 128};
    static const size_t columns[] = {1, 1, 2, 3, 4, 5, 8, 16};
    static const size_t offsets[] = {1, 5, 64, 1000, 0x7fffffe9, 0xfffffff3, 0x2ffffffd0};
    for (;;) {
        Range range = {0};
        bool is_ragged = !draw(deriver, 4), has_offset = !draw(deriver, 4);
        for (unsigned d = 0; d < dimensions; d++) {
            range.local[d] = d ? DRAW_FROM(deriver, columns) : DRAW_FROM(deriver, rows);
            range.global[d] = range.local[d] * (1 + draw(deriver, range.local[d] < 4 && !d ? 40 : 4));
            if (is_ragged) range.global[d] += draw(deriver, range.local[d]);
            if (has_offset) range.offset[d] = DRAW_FROM(deriver, offsets);
        }
        // Many groups of one work-item, as programs choose for a CPU.
        if (dimensions == 1 && !draw(deriver, 12)) range = (Range){.global = {64 << draw(deriver, 2)}, .local = {1}};
        if (volume(range.global) > MOST_ITEMS || volume(range.local) > MOST_GROUP_ITEMS) continue;
        if (is_tall && (range.local[1] < 8 || range.local[0] < 7)) continue;
        if (traits & (LOCKS | WAITS | LOCK_STEP) && padded_volume(&range) > MOST_WAITING_ITEMS) continue;
        if (traits & LOCK_STEP && volume(range.local) < 12) continue;
        if (traits & DIVERGENT_CALLS && volume(range.local) < 4) continue;
        if (!(traits & GROUPS) && draw(deriver, 2)) memset(range.local, 0, sizeof range.local);
        return range;
    }
}

// What a trait declares before the body, and adds to the result after it.
static const struct {
    Trait trait;
    const char *declaration, *summary;
} variables[] = {
    {GROUPS,
     "const $(int|uint|size_t) l = get_local_linear_id();"
     "const uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);",
     ""},
    {IN_KERNEL, "uint p = n, q = $digit, a = $(g|in[g]|n), b = $(in[g + 1]|0|g * 2), c = $(7|n - g|in[g + 2]);",
     "out[g] += a + $(3 * b + 5 * c + 7 * p + q|3 * b + 5 * c|3 * b);"},
    {WIDE, "ulong w = $(g|n|(ulong)in[g] << 20);", "out[g] += w ^ w >> 31;"},
    {REALS, "float f = $(g|n|in[g] >> 20);half h = $(g|n|in[g] >> 24);", "out[g] += bits(f) + 3 * bits(h);"},
    {VECTORS, "$V v = vload$N(g, z), o = vload$N(n, (global const $E *)in);", "vstore$N(v + o + vload$N(g, z), g, z);"},
    {ARRAYS, "$scalar t[9];for (int k = 0; k < 9; k++) t[k] = $(k|in[g + k]|g * k);",
     "for (int k = 0; k < 9; k++) out[g] = out[g] * 3 + t[k];"},
    {STRUCTS, "Record r[2] = ZEROS;r[1].word = g;r[0].halves[1] = in[g];",
     "for (int k = 0; k < 2; k++) out[g] = out[g] * 3 + r[k].tag + r[k].word + r[k].halves[n % 3] + "
     "r[k].bytes[g % 5] + r[k].wide + r[k].pair.y;"},
    {STRUCTS, "Overlay m;m.whole = g;", "out[g] += m.whole ^ m.whole >> 32;"},
    {CURSORS, "int i = g;uint j = $(g|n);global const uint *cursor = in + $(g|n);",
     "out[g] += in[i] + in[j] + *cursor;"},
    {OWNS_LOCAL, "$(local $scalar s[128]|local $X *s = passed);s[l] = in[g];", "out[g] += s[l];"},
    {OWNS_LOCAL, "local uint few[4];local $(uint|ushort|ulong) more[4];if (l < 4) few[l] = more[l] = l;",
     "if (l < 4) out[g] += few[l] * 3 + more[l];"},
    {VECTORS | ARRAYS, "$V e[3];e[0] = e[2] = v, e[1] = o;", "out[g] += e[g % 3].y + e[n % 3].x;"},
    {BARRIERS | ATOMICS, "local uint bins[8];", ""},
    {BARRIERS | LOCKS, "local Guard local_guards[GUARD_COUNT];", ""},
    {BARRIERS | POLLS, "local Guard local_sums[4];", ""},
    {BARRIERS | WAITS, "local Mailbox local_boxes[MOST_GROUP_ITEMS];local uint carried;", ""},
    {LOCK_STEP,
     "$Lane=(uint|uint|ulong|ushort|uchar)$(volatile |)local $Lane lane_values[MOST_GROUP_ITEMS];"
     "volatile local $Lane *const lanes = lane_values;",
     ""},
};

static void write_ids(Deriver *deriver, FILE *to, Trait traits, const Range *range) {
    derive(deriver, to, traits, "const $G g = ");
    if (traits & ONE_DIMENSION && !draw(deriver, range->local[0] == 1 ? 2 : 12))
        fputs("get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0);", to);
    else if (traits & ONE_DIMENSION)
        fputs(range->offset[0] ? "get_global_id(0) - get_global_offset(0);" : "get_global_id(0);", to);
    else if (draw(deriver, 3))
        fputs("get_global_linear_id();", to);
    else
        fputs("((get_global_id(2) - get_global_offset(2)) * get_global_size(0) + get_global_id(0) - "
              "get_global_offset(0)) * get_global_size(1) + get_global_id(1) - get_global_offset(1);",
              to);
    fputs("const uint total = get_global_size(0) * get_global_size(1) * get_global_size(2);", to);
}

static void write_helper(Deriver *deriver, FILE *to, Trait traits) {
    const Trait inherited =
        LOOPS | JUMPS | DIVISION | DIVERGENT_CALLS | CONVERGES | MUST_MEET | OVERFLOWS | CASTS | UNSET | POLLS;
    deriver->fuel = 2;
    traits = IN_HELPER | (traits & inherited);
    derive(deriver, to, traits,
           "$(|__attribute__((noinline)) )uint $Helper(uint a, uint b, uint *kept, $G g, uint total, uint n, "
           "global const uint *in, global Shared *shared");
    if (traits & DIVERGENT_CALLS) derive(deriver, to, traits, ", global ItemTrace *trace, ulong caller$Path=(caller)");
    derive(deriver, to, traits, ") {uint c = *kept;$helper_body}");
}

static void write_kernel(Deriver *deriver, FILE *to, Trait traits, const char *body, const Sample *sample) {
    // 1021 is a prime above any total, so it permutes.
    static const char *const layouts[] = {"(g) * 4 + (k)",
                                          "(g) * 4 + (k)",
                                          "(k) * total + (g)",
                                          "(k) * total + (g)",
                                          "(k) * total + total - 1 - (g)",
                                          "(total - 1 - (g)) * 4 + (k)",
                                          "(k) * total + ((g) + n) % total",
                                          "((k) >> 1) * 2 * total + 2 * (g) + ((k) & 1)",
                                          "(g) * 1021 % total * 4 + (k)"};
    if (traits & CELLS) fprintf(to, "#undef CELL\n#define CELL(g, k) (%s)\n", DRAW_FROM(deriver, layouts));
    if (traits & CALLS) write_helper(deriver, to, traits);
    deriver->fuel = 1 + draw(deriver, 5);
    if (traits & (SUB_GROUPS | DIVERGENT_CALLS | LOCKS | WAITS)) fputs("SUB_GROUP_SIZE ", to);
    fprintf(to, "kernel void k%u", sample->seed);
    derive(deriver, to, traits,
           "(global uint *out, global $X *x, global $X *y, global $E *z, global uint *sums, global Shared *shared, "
           "global ItemTrace *traces, global const uint *$(|restrict )in, uint n, local $X *passed) {$Path=(0ul)");
    write_ids(deriver, to, traits, &sample->range);
    if (traits & DIVERGENT_CALLS)
        fprintf(to, "global ItemTrace *trace = %s;", sample->is_traced ? "begin_trace(traces + g)" : "0");
    for (size_t i = 0; i < COUNT(variables); i++)
        if (!(variables[i].trait & ~traits)) derive(deriver, to, traits, variables[i].declaration);
    derive(deriver, to, traits, body);
    fputs("done:;", to);
    for (size_t i = 0; i < COUNT(variables); i++)
        if (!(variables[i].trait & ~traits)) derive(deriver, to, traits, variables[i].summary);
    fputs("}", to);
}

Sample make_sample(unsigned seed, Parts *parts) {
    static const unsigned lengths[] = {2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 8, 16};
    static const char *const id_types[] = {"int", "int", "uint", "uint", "size_t", "size_t", "long", "short"};
    Deriver deriver = {.state = (uint64_t)seed << 32, .parts = parts};
    parts->count = 0;
    Trait traits = IN_KERNEL | draw_families(&deriver);
    unsigned cell = draw(&deriver, 4), component = draw(&deriver, 4);
    const char *body = traits & (BARRIERS | WAITS | LOCK_STEP) ? "$body" : "$lone_body";
    // A kernel shaped like a matrix product has few features, so it does not replace one that drew a rare family.
    const Trait rare = DIVERGENT_CALLS | OVERFLOWS | TYPES | CASTS | UNSET | POLLS | LOCKS | WAITS | LOCK_STEP;
    bool has_rows = !draw(&deriver, 6) && !(traits & rare);
    if (has_rows) {
        traits &= IN_KERNEL | CELLS | OWNS_CELLS | GROUPS | BARRIERS | OWNS_LOCAL;
        body = "const $G column = get_global_id(0) - get_global_offset(0), "
               "row = get_global_id(1) - get_global_offset(1);$row_body";
    }
    unsigned dimensions = traits & ONE_DIMENSION ? 1 : 2 + draw(&deriver, 2);
    deriver.vector_length = DRAW_FROM(&deriver, lengths);

    Sample sample = {.seed = seed, .range = draw_range(&deriver, dimensions, traits, has_rows)};
    size_t total = sample.item_count = volume(sample.range.global);
    sample.is_traced = traits & DIVERGENT_CALLS && draw(&deriver, 4);
    sample.y_is_x = !draw(&deriver, 3);
    for (size_t i = 0; i < COUNT(sample.n); i++) sample.n[i] = draw(&deriver, N_LIMIT);
    sample.sizes[OUT] = total * sizeof(cl_uint);
    sample.sizes[X] = sample.sizes[Y] = total * CELL_COUNT << cell;
    sample.sizes[Z] = total * deriver.vector_length << component;
    sample.sizes[SUMS] = SUM_COUNT * sizeof(cl_uint);
    sample.sizes[SHARED] = sizeof(Shared);

    char length[4], vector[16], helper[16];
    snprintf(helper, sizeof helper, "help%u", seed);
    snprintf(length, sizeof length, "%u", deriver.vector_length);
    snprintf(vector, sizeof vector, "%s%s", unsigned_types[component], length);
    bind_name(&deriver, "E", unsigned_types[component]);
    bind_name(&deriver, "G", DRAW_FROM(&deriver, id_types));
    bind_name(&deriver, "N", length);
    bind_name(&deriver, "S", vector + 1);
    bind_name(&deriver, "V", vector);
    bind_name(&deriver, "X", unsigned_types[cell]);
    bind_name(&deriver, "Helper", helper);
    bind_name(&deriver, "Call", sample.is_traced ? "TRACED" : "UNTRACED");

    size_t size;
    FILE *stream = open_memstream(&sample.source, &size);
    write_kernel(&deriver, stream, traits, body, &sample);
    fputc('\n', stream);
    fclose(stream);
    unbind_names(&deriver, 0);
    return sample;
}

char *write_head(unsigned sub_group_size) {
    const char *head = "#include \"prelude.cl\"\n#define SUB_GROUP_SIZE";
    if (!sub_group_size) return format_text("%s\n", head);
    return format_text("%s __attribute__((intel_reqd_sub_group_size(%u)))\n", head, sub_group_size);
}

static void print_indented(FILE *to, const char *source) {
    int braces = 0, parentheses = 0;
    bool starts_line = true;
    for (; *source; source++) {
        if (starts_line && (*source == ' ' || *source == '\n')) continue;
        braces -= *source == '}';
        fprintf(to, "%*s%c", starts_line ? 4 * braces : 0, "", *source);
        braces += *source == '{';
        parentheses += (*source == '(') - (*source == ')');
        starts_line = !parentheses && strchr("{};\n", *source);
        if (starts_line && *source != '\n') fputc('\n', to);
    }
}

void print_sample(FILE *to, const Sample *sample) {
    const size_t *global = sample->range.global, *local = sample->range.local, *offset = sample->range.offset;
    fprintf(to, "// global %zu,%zu,%zu; local %zu,%zu,%zu; offset %#zx,%#zx,%#zx; n = %u, then %u%s\n", global[0],
            global[1], global[2], local[0], local[1], local[2], offset[0], offset[1], offset[2], sample->n[0],
            sample->n[1], sample->y_is_x ? "; y is x" : "");
    print_indented(to, sample->source);
}
