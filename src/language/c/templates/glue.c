/* The C ABI's entry point, around a function that takes the case's arguments. */

#define MUTAGRADE_NAME_CASE(T) T: "the type " #T,
#define MUTAGRADE_NAME(T) _Generic((T)0, MUTAGRADE_EACH_NUMBER(MUTAGRADE_NAME_CASE) default: "its type")

/* A string may be a pointer to characters, or one character. Any other type is an error. */
#define MUTAGRADE_SET_TEXT(target, text, what)                    \
    target = _Generic(target,                                     \
        char *: (char *)text,                                     \
        const char *: text,                                       \
        unsigned char *: (unsigned char *)text,                   \
        const unsigned char *: (const unsigned char *)text,       \
        char: mutagrade_only_character(text, what))

static inline const char *mutagrade_copy_character(char character) {
    return mutagrade_copy_text(&character, 1);
}

static inline const char *mutagrade_copy_bytes(const unsigned char *text) {
    return mutagrade_copy_string((const char *)text);
}

#define MUTAGRADE_TEXT_RESULT(value)           \
    _Generic(value,                            \
        char *: mutagrade_copy_string,         \
        const char *: mutagrade_copy_string,   \
        unsigned char *: mutagrade_copy_bytes, \
        char: mutagrade_copy_character)(value)

int mutagrade_entry(const {{ args }} *args, {{ result }} *out) {
    mutagrade_start_call();
{%- for statement in before_the_call %}
    {{ statement }}
{%- endfor %}
    if (mutagrade_misfit[0]) return mutagrade_status(out);
    mutagrade_result result = mutagrade_call({{ arguments }});
{%- for statement in after_the_call %}
    {{ statement }}
{%- endfor %}
    return mutagrade_status(out);
}
