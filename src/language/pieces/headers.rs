//! The commonest names that the standard headers of C and C++ declare.

const MATH: &str = "INFINITY M_E M_PI NAN acos asin atan atan2 cbrt ceil copysign cos cosh exp \
    expm1 fabs floor fma fmax fmin fmod hypot isfinite isinf isnan llround log log10 log1p log2 \
    lround nearbyint pow remainder rint round sin sinh sqrt tan tanh trunc";
const ALGORITHM: &str = "all_of any_of binary_search clamp count_if fill find_if lower_bound max \
    max_element min min_element next_permutation none_of nth_element remove_if reverse rotate sort \
    stable_sort transform unique upper_bound";

/// The names that a header is included for. It is given as `math.h` or `vector`.
///
/// There are none for a header that is not listed here.
pub fn names_in(header: &str) -> Vec<&'static str> {
    let names = match header {
        "math.h" | "cmath" => MATH,
        "stdlib.h" | "cstdlib" => "abort abs atof atoi calloc free labs llabs malloc qsort realloc",
        "string.h" | "cstring" => "memcmp memcpy memmove memset strchr strcmp strcpy strlen strstr",
        "stdio.h" | "cstdio" => "fprintf printf puts snprintf sprintf sscanf",
        "ctype.h" | "cctype" => "isalnum isalpha isdigit islower isspace isupper tolower toupper",
        "limits.h" | "climits" => "INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN",
        "float.h" | "cfloat" => "DBL_EPSILON DBL_MAX DBL_MIN FLT_EPSILON FLT_MAX FLT_MIN",
        "assert.h" | "cassert" => "assert",
        "algorithm" => ALGORITHM,
        "numeric" => "accumulate gcd inner_product iota lcm partial_sum",
        "limits" => "numeric_limits",
        "sstream" => "istringstream ostringstream stringstream",
        "stdexcept" => "domain_error invalid_argument out_of_range runtime_error",
        "string" => "string stod stoi to_string",
        "queue" => "priority_queue queue",
        "deque" => "deque",
        "map" => "map multimap",
        "optional" => "nullopt optional",
        "set" => "multiset set",
        "stack" => "stack",
        "tuple" => "make_tuple tie tuple",
        "unordered_map" => "unordered_map",
        "unordered_set" => "unordered_set",
        "vector" => "vector",
        _ => "",
    };
    names.split_whitespace().collect()
}
