// Calls a C++ function that takes the case's arguments.
//
// A type is known by what it can do, so no header is needed. A type that cannot stand for the case's is
// a compile error, which the grader puts in its own words.

namespace mutagrade_glue {

using Size = mutagrade_size;
template <class... T> struct Types {};
template <Size N> struct Count {};

template <class T> struct Unqualified { using Type = T; };
template <class T> struct Unqualified<const T> : Unqualified<T> {};
template <class T> struct Unqualified<T &> : Unqualified<T> {};
template <class T> struct Unqualified<T &&> : Unqualified<T> {};
template <class T> using Plain = typename Unqualified<T>::Type;

template <class T> constexpr bool is_pointer = false;
template <class T> constexpr bool is_pointer<T *> = true;
template <class T> constexpr bool is_number = !__is_class(T) && requires(T value) { (long double)value; };
template <class T> constexpr bool is_string = requires { typename T::traits_type; };
template <class T> constexpr bool is_optional = requires(T &value) { value.has_value(); *value; };
template <class T> constexpr bool is_map = requires { typename T::mapped_type; };
template <class T> constexpr bool is_sequence = requires(T &list) { list.push_back(list.front()); };

template <class T> constexpr const char *type_name = "its type";
#define MUTAGRADE_DEFINE_NAME(T) template <> constexpr const char *type_name<T> = "the type " #T;
MUTAGRADE_EACH_NUMBER(MUTAGRADE_DEFINE_NAME)
#define MUTAGRADE_NAME(T) type_name<T>

// Calls `use` with the fields of a pair, a tuple, an array or a struct.
{%- for (count, fields) in tuple_sizes %}
template <class T, class Use> void with_fields(Count<{{ count }}>, T &whole, Use use) {
    auto &[{{ fields }}] = whole;
    use({{ fields }});
}
{%- endfor %}

// Whether T is the struct that solve.h declares for a kind.
template <class Kind, class T> constexpr bool is_abi_struct = false;

// Each kind of value has its layout in the C ABI. It reads an argument from there into the solver's own
// type, and writes a result back.

template <class Kind, class T> void read_value(const char *from, T &to, const char *what) {
    if constexpr (is_abi_struct<Kind, T>) to = *(const T *)from;
    else Kind::read(from, to, what);
}

template <class Kind, class T> void write_value(const T &from, char *to) {
    if constexpr (is_abi_struct<Kind, T>) *(T *)to = from;
    else Kind::write(from, to);
}

constexpr Size round_up(Size size, Size alignment) { return (size + alignment - 1) / alignment * alignment; }

struct Float {
    static constexpr Size size = 8, alignment = 8;
    template <class T> requires is_number<T> static void read(const char *from, T &to, const char *what) {
        MUTAGRADE_SET_FLOAT(T, to, *(const double *)from, what);
    }
    template <class T> requires is_number<T> static void write(T from, char *to) { *(double *)to = (double)from; }
};

struct Integer {
    static constexpr Size size = 8, alignment = 8;
    template <class T> requires is_number<T> static void read(const char *from, T &to, const char *what) {
        MUTAGRADE_SET_INTEGER(T, to, *(const long long *)from, what);
    }
    template <class T> requires is_number<T> static void write(T from, char *to) {
        *(long long *)to = MUTAGRADE_INTEGER_RESULT(from);
    }
};

struct Bool {
    static constexpr Size size = 1, alignment = 1;
    template <class T> requires is_number<T> static void read(const char *from, T &to, const char *) { to = (T)*from; }
    template <class T> requires is_number<T> static void write(T from, char *to) { *to = (long double)from != 0; }
};

struct Text {
    static constexpr Size size = 8, alignment = 8;
    template <class T> static void read(const char *from, T &to, const char *what) {
        char *text = *(char *const *)from;
        if constexpr (__is_same(T, char)) to = mutagrade_only_character(text, what);
        else if constexpr (is_string<T>) to = T(text, mutagrade_length(text));
        else if constexpr (__is_same(T, char *) || __is_same(T, const char *)) to = text;
        else static_assert(sizeof(T) == 0);
    }
    template <class T> static void write(const T &from, char *to) {
        const char *&text = *(const char **)to;
        if constexpr (__is_same(T, char)) text = mutagrade_copy_text(&from, 1);
        else if constexpr (is_string<T>) text = mutagrade_copy_text(from.data(), from.size());
        else text = mutagrade_copy_string(from);
    }
};

template <class Value> struct Option {
    static constexpr Size alignment = Value::alignment, size = alignment + Value::size;
    template <class T> requires is_optional<T> static void read(const char *from, T &to, const char *what) {
        if (*from) read_value<Value>(from + alignment, to.emplace(), what);
    }
    template <class T> static void write(const T &from, char *to) {
        if constexpr (is_optional<T>) {
            *to = from.has_value();
            if (*to) write_value<Value>(*from, to + alignment);
        } else {
            if constexpr (is_pointer<T>) *to = from != nullptr;
            else *to = true;
            write_value<Value>(from, to + alignment);
        }
    }
};

template <class... Parts> struct Tuple {
    static constexpr Size count = sizeof...(Parts);
    static constexpr Size alignment = (false || ... || (Parts::alignment == 8)) ? 8 : 1;
    // Gives the offset of a part that follows `end`, and moves `end` past it.
    template <class Part> static constexpr Size place(Size &end) {
        end = round_up(end, Part::alignment) + Part::size;
        return end - Part::size;
    }
    static constexpr Size measure(Size end) { return (place<Parts>(end), ..., round_up(end, alignment)); }
    static constexpr Size size = measure(0);

    template <class... T> static void read_parts(const char *from, const char *what, T &...parts) {
        Size end = 0;
        (read_value<Parts>(from + place<Parts>(end), parts, what), ...);
    }
    template <class T> static void read(const char *from, T &to, const char *what) {
        if constexpr (is_sequence<T>) {
            Size end = 0;
            (read_value<Parts>(from + place<Parts>(end), to.emplace_back(), what), ...);
        } else {
            mutagrade_glue::with_fields(Count<count>(), to, [&](auto &...parts) { read_parts(from, what, parts...); });
        }
    }
    template <class T> static void write(const T &from, char *to) {
        Size end = 0;
        if constexpr (count == 1 && (!__is_class(T) || is_string<T>)) {
            (write_value<Parts>(from, to), ...);
        } else if constexpr (is_sequence<T> && !is_string<T>) {
            if (from.size() != count) {
                return MUTAGRADE_MISFIT("the result has %zu items where the case wants %zu", (Size)from.size(), count);
            }
            auto item = from.begin();
            (write_value<Parts, typename T::value_type>(*item++, to + place<Parts>(end)), ...);
        } else {
            mutagrade_glue::with_fields(Count<count>(), from, [&](const auto &...parts) {
                (write_value<Parts>(parts, to + place<Parts>(end)), ...);
            });
        }
    }
};

struct AbiList {
    char *items;
    Size length;
};

// An array that the last call was given.
static struct Array {
    void *items;
    void (*destroy)(void *);
    Array *next;
} *arrays;

static void destroy_arrays() {
    while (Array *array = arrays) {
        arrays = array->next;
        array->destroy(array->items);
        delete array;
    }
}

// A set is a list in the C ABI, and a map is a list of pairs.
template <class ItemKind> struct List {
    using Item = ItemKind;
    static constexpr Size size = sizeof(AbiList), alignment = 8;
    // The array lasts until the next call, since a result in one of the ABI's structs may point into it.
    template <class T> static T *read_array(AbiList list, const char *what) {
        T *items = new T[list.length]();
        arrays = new Array{items, [](void *array) { delete[] (T *)array; }, arrays};
        for (Size i = 0; i < list.length; i++) read_value<Item>(list.items + i * Item::size, items[i], what);
        return items;
    }
    template <class T> requires(!is_string<T>) static void read(const char *from, T &to, const char *what) {
        const AbiList list = *(const AbiList *)from;
        if constexpr (requires { T::extent; }) {
            to = T(read_array<typename T::value_type>(list, what), list.length);
        } else {
            read_container(list, to, what);
        }
    }
    template <class T> static void read_container(AbiList list, T &to, const char *what) {
        constexpr bool is_valarray = requires { to.cshift(1); };
        constexpr bool is_array = is_valarray || requires { to.fill(to[0]); };
        if constexpr (is_valarray) to.resize(list.length);
        if (is_array && list.length != to.size()) {
            return MUTAGRADE_MISFIT("%s has a list of %zu items, which does not fit an array of %zu", what, list.length, (Size)to.size());
        }
        for (Size i = 0; i < list.length; i++) {
            const char *at = list.items + i * Item::size;
            if constexpr (is_array) {
                read_value<Item>(at, to[i], what);
            } else if constexpr (is_map<T>) {
                typename T::key_type key{};
                typename T::mapped_type value{};
                Item::read_parts(at, what, key, value);
                to.emplace(static_cast<decltype(key) &&>(key), static_cast<decltype(value) &&>(value));
            } else {
                typename T::value_type item{};
                read_value<Item>(at, item, what);
                if constexpr (is_sequence<T>) to.push_back(static_cast<decltype(item) &&>(item));
                else to.insert(static_cast<decltype(item) &&>(item));
            }
        }
    }
    template <class T> requires(!is_string<T>) static void write(const T &from, char *to) {
        char *at = (char *)mutagrade_allocate(from.size() * Item::size);
        *(AbiList *)to = {at, (Size)from.size()};
        for (const typename T::value_type &item : from) {
            write_value<Item>(item, at);
            at += Item::size;
        }
    }
};

template <class Kind> constexpr bool is_list = false;
template <class Item> constexpr bool is_list<List<Item>> = true;
{% for (kind, name) in abi_structs %}
template <> constexpr bool is_abi_struct<{{ kind }}, ::{{ name }}> = true;
{%- endfor %}

// The parameters of whatever can be called, given a pointer to it.
template <class R, class... P> Types<P...> parameters_of(R (*)(P...));
template <class R, class C, class... P> Types<P...> parameters_of(R (C::*)(P...));
template <class R, class C, class... P> Types<P...> parameters_of(R (C::*)(P...) const);
template <class F> auto parameters_of(F *const *) -> decltype(mutagrade_glue::parameters_of((F *)nullptr));
template <class F> auto parameters_of(const F *) -> decltype(mutagrade_glue::parameters_of(&F::operator()));

template <class T> struct Owned {
    T *items;
    ~Owned() { delete[] items; }
};

// One call. Each step reads one argument and passes it on, so all of them outlive the result's copying.
struct Call {
    const char *args;
    char *out;
    const char *const *names;
    Size end = 0;

    // Any parameters that are left over must have default values.
    template <class Unused, class... Ready> void take(Types<>, Unused, Ready &&...ready) {
        if (mutagrade_misfit[0]) return;
        Owned<mutagrade_receiver> receiver{new mutagrade_receiver[1]()};
        auto &&result = ::mutagrade_call(*receiver.items, static_cast<Ready &&>(ready)...);
        write_value<{{ result }}>(result, out);
    }

    template <class Kind, class... Kinds, class P, class... Rest, class... Ready>
    void take(Types<Kind, Kinds...>, Types<P, Rest...>, Ready &&...ready) {
        const char *from = args + Tuple<>::place<Kind>(end);
        const char *what = *names++;
        if constexpr (is_list<Kind> && is_pointer<Plain<P>>) {
            const AbiList list = *(const AbiList *)from;
            using Item = Plain<decltype(*Plain<P>())>;
            Plain<P> pointer = Kind::template read_array<Item>(list, what);
            take_length(list.length, Types<Kinds...>(), Types<Rest...>(), static_cast<Ready &&>(ready)..., static_cast<P &&>(pointer));
        } else {
            Plain<P> value{};
            read_value<Kind>(from, value, what);
            names++;
            take(Types<Kinds...>(), Types<Rest...>(), static_cast<Ready &&>(ready)..., static_cast<P &&>(value));
        }
    }

    template <class Kinds, class P, class... Rest, class... Ready>
    void take_length(long long length, Kinds kinds, Types<P, Rest...>, Ready &&...ready) {
        static_assert(!MUTAGRADE_IS_FLOAT(Plain<P>));
        Plain<P> value{};
        Integer::read((const char *)&length, value, *names++);
        take(kinds, Types<Rest...>(), static_cast<Ready &&>(ready)..., static_cast<P &&>(value));
    }
};

static int run(const void *args, void *out) {
    // What a message calls each argument, and then its length.
    static const char *const names[] = {
    {%- for name in names %}
        "the argument {{ name }}", "the length of {{ name }}",
    {%- endfor %}
        nullptr};
    mutagrade_start_call();
    destroy_arrays();
    Call call{(const char *)args, (char *)out, names};
    call.take(Types<{{ args }}>(), decltype(mutagrade_glue::parameters_of(mutagrade_pointer()))());
    return mutagrade_status(out);
}

}

static int mutagrade_run(const void *args, void *out) { return mutagrade_glue::run(args, out); }
