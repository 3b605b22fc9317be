/* What the glue of both C and C++ needs. It includes no header, so that it costs no time. */

typedef __SIZE_TYPE__ mutagrade_size;

/* The sentence on the first value of this call that did not fit. It is empty if all did. */
static char mutagrade_misfit[400];

/* The blocks of memory that the last call was given. Each starts with the address of the one before. */
static void *mutagrade_blocks;

static inline void mutagrade_start_call(void) {
    mutagrade_misfit[0] = 0;
    while (mutagrade_blocks) {
        void *block = mutagrade_blocks;
        mutagrade_blocks = *(void **)block;
        __builtin_free(block);
    }
}

/* Memory that lasts until the next call. */
static inline void *mutagrade_allocate(mutagrade_size bytes) {
    const mutagrade_size header = 16;
    char *block = (char *)__builtin_malloc(header + bytes);
    if (!block) __builtin_trap();
    *(void **)block = mutagrade_blocks;
    mutagrade_blocks = block;
    return block + header;
}

/* The call's status. After a misfit, the sentence takes the place of the result. */
static inline int mutagrade_status(void *out) {
    if (!mutagrade_misfit[0]) return 0;
    *(const char **)out = mutagrade_misfit;
    return MUTAGRADE_MISFIT_STATUS;
}

#define MUTAGRADE_MISFIT(...) \
    (void)(mutagrade_misfit[0] || __builtin_snprintf(mutagrade_misfit, sizeof mutagrade_misfit, __VA_ARGS__))

/* A long double holds every 64-bit integer and every double exactly. */
static __attribute__((noinline, unused)) void
mutagrade_does_not_fit(long double value, const char *what, const char *type) {
    /* A number that is whole, or nearly so, is shown with all of its digits. */
    int digits = value > -1e15L && value < 1e15L && (float)value != (float)(long long)value ? 15 : 20;
    MUTAGRADE_MISFIT("%s has the value %.*Lg, which does not fit %s", what, digits, value, type);
}

static inline long long mutagrade_whole(long double value, const char *what, const char *type) {
    if (value >= -0x1p63L && value < 0x1p63L && (long long)value == value) return (long long)value;
    mutagrade_does_not_fit(value, what, type);
    return 0;
}

#define MUTAGRADE_IS_FLOAT(T) ((long double)(T)0.5 == 0.5)

/* Each of these sets a variable of the solver's, of the type T, and notes a misfit. */
#define MUTAGRADE_SET_INTEGER(T, target, value, what)                                               \
    do {                                                                                            \
        long long whole = (value);                                                                  \
        target = (T)whole;                                                                          \
        if ((long double)target != whole) mutagrade_does_not_fit(whole, what, MUTAGRADE_NAME(T));   \
    } while (0)
#define MUTAGRADE_SET_FLOAT(T, target, value, what)                                                 \
    do {                                                                                            \
        if (MUTAGRADE_IS_FLOAT(T)) target = (T)(value);                                             \
        else MUTAGRADE_SET_INTEGER(T, target, mutagrade_whole(value, what, MUTAGRADE_NAME(T)), what); \
    } while (0)

#define MUTAGRADE_INTEGER_RESULT(value) \
    mutagrade_whole((long double)(value), "the result", "the case's type, a signed 64-bit integer")

/* The solver may have a strlen of its own. */
static inline mutagrade_size mutagrade_length(const char *text) {
    mutagrade_size length = 0;
    while (text[length]) length++;
    return length;
}

static inline char mutagrade_only_character(const char *text, const char *what) {
    if (!text[0] || text[1]) {
        MUTAGRADE_MISFIT("%s has a string of %zu bytes, which does not fit the type char", what, mutagrade_length(text));
    }
    return text[0];
}

/* A copy of a result's text. The C ABI would end it at a NUL, and so could make a wrong result right. */
static inline const char *mutagrade_copy_text(const char *text, mutagrade_size length) {
    char *copy = (char *)mutagrade_allocate(length + 1);
    for (mutagrade_size i = 0; i < length; i++) {
        if (!text[i]) MUTAGRADE_MISFIT("the result has a string with the character '\\0' in it");
        copy[i] = text[i];
    }
    copy[length] = 0;
    return copy;
}

static inline const char *mutagrade_copy_string(const char *text) {
    return text ? mutagrade_copy_text(text, mutagrade_length(text)) : text;
}

#define MUTAGRADE_EACH_NUMBER(F)                                                                  \
    F(char) F(signed char) F(unsigned char) F(short) F(unsigned short) F(int) F(unsigned int)     \
    F(long) F(unsigned long) F(long long) F(unsigned long long) F(float) F(double)
