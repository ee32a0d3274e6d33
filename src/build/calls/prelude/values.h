/* Prints any value of C, by its type. */

typedef const struct ttygrade_kind {
    unsigned long size;
    void (*show)(const void *);
} *ttygrade_type;

#define TTYGRADE_DECLARE(name, type)                \
    typedef type ttygrade_##name;                   \
    static void ttygrade_show_##name(const void *); \
    static const struct ttygrade_kind ttygrade_kind_##name = {sizeof(type), ttygrade_show_##name};

#define TTYGRADE_PLAIN(name, type, statement)              \
    TTYGRADE_DECLARE(name, type)                           \
    static void ttygrade_show_##name(const void *address) { \
        ttygrade_##name it = *(const ttygrade_##name *)address; \
        (void)it;                                          \
        statement;                                         \
    }

struct ttygrade_void { char unused; };

TTYGRADE_PLAIN(nothing, struct ttygrade_void, TTYGRADE_SAY("()"))
TTYGRADE_PLAIN(truth, _Bool, TTYGRADE_SAY(it ? "true" : "false"))
TTYGRADE_PLAIN(letter, char, ttygrade_show_character(it))
TTYGRADE_PLAIN(i8, signed char, TTYGRADE_SAY("%d", it))
TTYGRADE_PLAIN(u8, unsigned char, TTYGRADE_SAY("%d", it))
TTYGRADE_PLAIN(i16, short, TTYGRADE_SAY("%d", it))
TTYGRADE_PLAIN(u16, unsigned short, TTYGRADE_SAY("%d", it))
TTYGRADE_PLAIN(i32, int, TTYGRADE_SAY("%d", it))
TTYGRADE_PLAIN(u32, unsigned, TTYGRADE_SAY("%u", it))
TTYGRADE_PLAIN(il, long, TTYGRADE_SAY("%ld", it))
TTYGRADE_PLAIN(ul, unsigned long, TTYGRADE_SAY("%lu", it))
TTYGRADE_PLAIN(ill, long long, TTYGRADE_SAY("%lld", it))
TTYGRADE_PLAIN(ull, unsigned long long, TTYGRADE_SAY("%llu", it))
TTYGRADE_PLAIN(f32, float, ttygrade_show_decimal(it, 1))
TTYGRADE_PLAIN(f64, double, ttygrade_show_decimal(it, 0))
TTYGRADE_PLAIN(f80, long double, ttygrade_show_decimal(it, 0))
TTYGRADE_PLAIN(text, char *, ttygrade_show_string(it, 0))
TTYGRADE_PLAIN(fixed_text, const char *, ttygrade_show_string(it, 0))

/* The driver defines TTYGRADE_STRUCTS, with the program's own. */
#define TTYGRADE_TYPES(X)                                                                         \
    X(nothing) X(truth) X(letter) X(i8) X(u8) X(i16) X(u16) X(i32) X(u32) X(il) X(ul) X(ill) X(ull) \
    X(f32) X(f64) X(f80) X(text) X(fixed_text) TTYGRADE_STRUCTS(X)

static void ttygrade_show_items(const char *first, ttygrade_type item, long count) {
    long at;
    if (count < 0) return;
    TTYGRADE_SAY("[");
    for (at = 0; at < count; at++) {
        TTYGRADE_SAY("%s", at ? ", " : "");
        item->show(first + at * item->size);
    }
    TTYGRADE_SAY("]");
}

static void ttygrade_show_rows(const char *first, ttygrade_type cell, unsigned long width, long count) {
    long at;
    TTYGRADE_SAY("[");
    for (at = 0; at < count; at++) {
        TTYGRADE_SAY("%s", at ? ", " : "");
        if (cell == &ttygrade_kind_letter) ttygrade_show_string(first + at * width, width);
        else ttygrade_show_items(first + at * width, cell, width / cell->size);
    }
    TTYGRADE_SAY("]");
}

/* A value is of a `whole` type, points at `item`s, or points at rows of `cell`s that are `width` bytes long.
 * `room` is its size, where it is an array. */
static void ttygrade_show(const void *value, ttygrade_type whole, ttygrade_type item, ttygrade_type cell,
                          unsigned long width, unsigned long room, int type_class, long count) {
    enum { pointer_class = 5 };
    const char *first = type_class == pointer_class ? *(const char *const *)value : 0;
    long held = room / (item ? item->size : width);
    int is_text = item == &ttygrade_kind_letter && count < 0;
    if (room && (count < 0 || count > held)) count = held;
    if (is_text) ttygrade_show_string(first, room);
    else if (first && item && count >= 0) ttygrade_show_items(first, item, count);
    else if (first && cell && count >= 0) ttygrade_show_rows(first, cell, width, count);
    else if (whole) whole->show(value);
    else if (type_class == pointer_class && !room) ttygrade_show_address(first);
    else TTYGRADE_SAY("?");
}

#define TTYGRADE_AS_WHOLE(name) ttygrade_##name : &ttygrade_kind_##name,
#define TTYGRADE_AS_ITEM(name) \
    ttygrade_##name * : &ttygrade_kind_##name, const ttygrade_##name * : &ttygrade_kind_##name,
#define TTYGRADE_AS_CELL(name) ttygrade_##name (*)[] : &ttygrade_kind_##name,
#define TTYGRADE_AS_ROWS(name) ttygrade_##name (*)[] : ttygrade_it,
#define TTYGRADE_PICK(as, otherwise) _Generic(ttygrade_it, TTYGRADE_TYPES(as) default : otherwise)
#define TTYGRADE_DECAYED(value) __typeof__(((void)0, value))

#define TTYGRADE_SHOW_AFTER(step, count, value)                                                            \
    {                                                                                                      \
        TTYGRADE_DECAYED(value) ttygrade_it = value;                                                       \
        step;                                                                                              \
        ttygrade_show(&ttygrade_it, TTYGRADE_PICK(TTYGRADE_AS_WHOLE, 0), TTYGRADE_PICK(TTYGRADE_AS_ITEM, 0), \
                      TTYGRADE_PICK(TTYGRADE_AS_CELL, 0), sizeof *TTYGRADE_PICK(TTYGRADE_AS_ROWS, ""),     \
                      __builtin_types_compatible_p(__typeof__(value), __typeof__(ttygrade_it))             \
                          ? 0 : sizeof(__typeof__(value)),                                                 \
                      __builtin_classify_type(ttygrade_it), count);                                        \
    }
#define TTYGRADE_SHOW(count, value) TTYGRADE_SHOW_AFTER((void)0, count, value)

#define TTYGRADE_OR_NOTHING(call)                                              \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(call), void), \
                          (call, (struct ttygrade_void){0}), call)
#define TTYGRADE_GOT(probe, count, call) \
    { TTYGRADE_SHOW_AFTER(ttygrade_line("got", probe), count, TTYGRADE_OR_NOTHING(call)) TTYGRADE_SAY("\n"); }
#define TTYGRADE_BOTH(probe, value, wanted)                                          \
    {                                                                                \
        TTYGRADE_SHOW_AFTER(ttygrade_line("got", probe), -1, value) TTYGRADE_SAY("\n"); \
        TTYGRADE_PROBE("want", probe, -1, wanted)                                    \
    }
#define TTYGRADE_KEEP(call) TTYGRADE_DECAYED(call) ttygrade_result = call;

#define TTYGRADE_STRUCT(name, fields)                                \
    static void ttygrade_show_##name(const void *ttygrade_address) { \
        const ttygrade_##name *ttygrade_object = ttygrade_address;   \
        fields TTYGRADE_SAY("]");                                    \
    }
#define TTYGRADE_FIELD(before, field) { TTYGRADE_SAY(before); TTYGRADE_SHOW(-1, (ttygrade_object->field)) }

#define TTYGRADE_TRY
#define TTYGRADE_CATCH(...)
