// Writes values as JSON, and keeps the calls that have been noted.
namespace recorder {

std::string calls;

std::string json(bool value) { return value ? "true" : "false"; }

std::string json(const std::string &text) {
    std::string quoted = "\"";
    for (unsigned char c : text) {
        char escape[8];
        snprintf(escape, sizeof escape, "\\u%04x", c);
        if (c < ' ' || c == '"' || c == '\\') quoted += escape;
        else quoted += (char)c;
    }
    return quoted + '"';
}

std::string json(char c) { return json(std::string(1, c)); }

template <class T> requires std::is_integral_v<T> std::string json(T n) { return std::to_string(n); }

// The shortest decimal that is read as the same float.
template <class T> requires std::is_floating_point_v<T> std::string json(T x) {
    char text[40];
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*e", digits - 1, (double)x);
        if ((T)strtod(text, nullptr) == x) break;
    }
    return text;
}

template <class K, class V> std::string json(const std::map<K, V> &entries);

template <class T> std::string json(const std::vector<T> &items) {
    std::string text;
    for (const T &item : items) {
        if (!text.empty()) text += ',';
        text += json(item);
    }
    return '[' + text + ']';
}

template <class K, class V> std::string json(const std::map<K, V> &entries) {
    std::string text;
    for (const auto &[key, value] : entries) {
        if (!text.empty()) text += ',';
        text += json(key) + ':' + json(value);
    }
    return '{' + text + '}';
}

// Notes a call, and gives its result back. Each of the arguments has a comma after it.
template <class T> T note(const std::string &arguments, T result) {
    if (!calls.empty()) calls += ',';
    calls += '[' + arguments + json(result) + ']';
    return result;
}

}
