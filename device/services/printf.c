// Formats and prints the output of OpenCL C's printf. It parses the format, including vector specifiers such as %v4f,
// and has the C library format one element at a time. Each argument carries its own type, so a format that does not fit
// its arguments gives an error and never a wild read.
#include "device/services/printf.h"

#include "contracts/printf_values.h"
#include "device/machine/limits.h"
#include "device/threads/worker.h"
#include "support/allocate.h"
#include "support/log.h"

#include <CL/cl_half.h>
#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

// Most calls fit in this many bytes on the stack.
enum { SHORT_TEXT = 1024 };

// An output buffer. As with snprintf, `size` also counts what did not fit.
typedef struct Text {
    char *data;
    size_t capacity, size;
} Text;

typedef struct Conversion {
    char flags[sizeof "-+ #0"];
    int width, precision;  // the precision is negative if absent
    unsigned vector_size;  // 1 for a scalar
    unsigned integer_size; // from the length modifier, or 0
    char specifier;
} Conversion;

__attribute__((format(printf, 2, 3))) static void append(Text *text, const char *format, ...) {
    bool has_room = text->size < text->capacity;
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(has_room ? text->data + text->size : NULL, has_room ? text->capacity - text->size : 0, format,
                         arguments);
    va_end(arguments);
    if (size > 0) text->size += (size_t)size;
}

static bool skip(const char **format, const char *prefix) {
    if (strncmp(*format, prefix, strlen(prefix)) != 0) return false;
    *format += strlen(prefix);
    return true;
}

static const PrintfValue *take_value(const PrintfValue **values) {
    const PrintfValue *value = *values;
    if (value->kind != PRINTF_END) *values = (const PrintfValue *)((const char *)value + printf_value_stride(*value));
    return value;
}

static uint64_t element_bits(const PrintfValue *value, unsigned index) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)(value + 1) + (size_t)index * value->element_size, value->element_size);
    return bits;
}

static int64_t sign_extend(uint64_t bits, unsigned size) {
    return (int64_t)(bits << (64 - 8 * size)) >> (64 - 8 * size);
}

static double element_as_double(const PrintfValue *value, unsigned index) {
    union {
        uint64_t bits;
        float as_float;
        double as_double;
    } element = {element_bits(value, index)};
    if (value->element_size == sizeof(double)) return element.as_double;
    return value->element_size == sizeof(float) ? element.as_float : cl_half_to_float((cl_half)element.bits);
}

// Digits, or a star that takes an argument. Numbers are clamped to just past the output limit.
static int read_number(const char **format, const PrintfValue **values) {
    const int64_t largest = LIMIT_PRINTF_BUFFER + 1;
    int64_t number = 0;
    if (skip(format, "*"))
        number = (int32_t)element_bits(take_value(values), 0);
    else
        for (; **format >= '0' && **format <= '9'; ++*format)
            if (number < largest) number = number * 10 + (**format - '0');
    if (llabs(number) > largest) number = number < 0 ? -largest : largest;
    return (int)number;
}

static unsigned read_length_modifier(const char **format) {
    if (skip(format, "hh")) return sizeof(int8_t);
    if (skip(format, "hl")) return sizeof(int32_t);
    if (skip(format, "h")) return sizeof(int16_t);
    // OpenCL C reserves all but "l". Programs use the others as in C.
    if (skip(format, "ll") || skip(format, "l") || skip(format, "z") || skip(format, "t") || skip(format, "j"))
        return sizeof(int64_t);
    return 0;
}

static Conversion read_conversion(const char **format, const PrintfValue **values) {
    Conversion conversion = {.precision = -1, .vector_size = 1};
    for (; **format && strchr("-+ #0", **format); ++*format)
        if (!strchr(conversion.flags, **format)) conversion.flags[strlen(conversion.flags)] = **format;
    conversion.width = read_number(format, values);
    if (skip(format, ".")) conversion.precision = read_number(format, values);
    if (skip(format, "v")) conversion.vector_size = (unsigned)read_number(format, values);
    conversion.integer_size = read_length_modifier(format);
    conversion.specifier = **format;
    if (**format) ++*format;
    return conversion;
}

static bool fits(const Conversion *conversion, const PrintfValue *value) {
    if (value->kind == PRINTF_END || !conversion->specifier || conversion->vector_size != value->element_count)
        return false;
    if (conversion->specifier == 's') return value->kind == PRINTF_POINTER;
    return strchr(value->kind == PRINTF_FLOAT ? "fFeEgGaA" : "diouxXcp", conversion->specifier) != NULL;
}

static void append_element(Text *text, const Conversion *conversion, const PrintfValue *value, unsigned index) {
    char specifier = conversion->specifier;
    int width = conversion->width, precision = conversion->precision;
    bool is_integer = strchr("diouxX", specifier) != NULL;
    char format[sizeof "%-+ #0*.*lld"];
    (void)snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, is_integer ? "ll" : "", specifier);

    uint64_t bits = element_bits(value, index);
    unsigned size = conversion->integer_size ? conversion->integer_size : sizeof(int32_t);
    if (size > value->element_size || (conversion->vector_size > 1 && !conversion->integer_size))
        size = value->element_size;
    const char *pointer = NULL;
    memcpy((void *)&pointer, &bits, sizeof pointer);

    if (value->kind == PRINTF_FLOAT)
        append(text, format, width, precision, element_as_double(value, index));
    else if (specifier == 's')
        append(text, format, width, precision, pointer ? pointer : "(null)");
    else if (specifier == 'p')
        append(text, format, width, -1, pointer);
    else if (specifier == 'c')
        append(text, format, width, -1, (int)(unsigned char)bits);
    else if (specifier == 'd' || specifier == 'i')
        append(text, format, width, precision, (long long)sign_extend(bits, size));
    else
        append(text, format, width, precision, (unsigned long long)(bits & UINT64_MAX >> (64 - 8 * size)));
}

// A conversion that does not fit its value is printed as it stands, and makes the result false.
static bool render(Text *text, const char *format, const PrintfValue *values) {
    bool valid = true;
    while (*format && text->size <= LIMIT_PRINTF_BUFFER) {
        const char *start = format;
        if (skip(&format, "%%")) {
            append(text, "%%");
            continue;
        }
        if (!skip(&format, "%")) {
            format += strcspn(format, "%");
            append(text, "%.*s", (int)(format - start), start);
            continue;
        }
        Conversion conversion = read_conversion(&format, &values);
        const PrintfValue *value = take_value(&values);
        if (!fits(&conversion, value)) {
            append(text, "%.*s", (int)(format - start), start);
            valid = false;
            continue;
        }
        for (unsigned i = 0; i < value->element_count; i++) {
            if (i) append(text, ",");
            append_element(text, &conversion, value, i);
        }
    }
    return valid;
}

// Once the host program has printed wide characters, stdout refuses bytes, so the text then goes to its descriptor.
static bool write_text(const Text *text) {
    if (fwide(stdout, 0) <= 0) return fwrite(text->data, 1, text->size, stdout) == text->size;
    flockfile(stdout);
    bool is_written = !fflush(stdout) && dprintf(fileno(stdout), "%.*s", (int)text->size, text->data) >= 0;
    funlockfile(stdout);
    return is_written;
}

static bool print_within_limit(PrintfOutput *output, const char *format, const PrintfValue *values) {
    if (atomic_load(&output->size) > LIMIT_PRINTF_BUFFER) return false;
    char short_text[SHORT_TEXT];
    Text text = {short_text, sizeof short_text, 0};
    bool valid = render(&text, format, values);
    if (atomic_fetch_add(&output->size, text.size) + text.size > LIMIT_PRINTF_BUFFER) return false;
    if (text.size < text.capacity) return write_text(&text) && valid;

    Text long_text = {allocate(text.size + 1), text.size + 1, 0};
    if (!long_text.data) return false;
    render(&long_text, format, values);
    // Another work-item may have changed a string between the two passes.
    bool written = long_text.size == text.size && write_text(&long_text);
    deallocate(long_text.data);
    return written && valid;
}

// A failed write must not raise a signal, such as SIGPIPE, in the host program. The pool's threads block those anyway.
static void block_on_host_thread(PrintfOutput *output) {
    if (!current_worker()->is_pool_thread && !output->blocked_signals.is_blocked)
        block_write_signals(&output->blocked_signals);
}

static int print(const WeftLaunch *launch, const char *format, const void *values) {
    // The host's locale may have a decimal comma.
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return -1;
    locale_t hosts = uselocale(plain);
    PrintfOutput *output = (PrintfOutput *)launch->services;
    block_on_host_thread(output);
    bool printed = format && print_within_limit(output, format, values);
    if (output->is_immediate) (void)fflush(stdout);
    uselocale(hosts);
    freelocale(plain);
    return printed ? 0 : -1;
}

void printf_begin(PrintfOutput *output, bool is_immediate) {
    output->is_immediate = is_immediate;
    output->services.print = print;
    output->blocked_signals.is_blocked = false;
    atomic_init(&output->size, 0);
}

void printf_end(PrintfOutput *output) {
    uint64_t size = atomic_load(&output->size);
    if (size) {
        block_on_host_thread(output);
        (void)fflush(stdout);
    }
    restore_write_signals(&output->blocked_signals);
    if (size > LIMIT_PRINTF_BUFFER)
        log_message(LOG_ERRORS, "printf: a launch passed CL_DEVICE_PRINTF_BUFFER_SIZE (%d); the rest was dropped",
                    LIMIT_PRINTF_BUFFER);
}
