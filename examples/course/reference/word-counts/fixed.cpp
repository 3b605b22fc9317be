#include <cctype>
#include <map>
#include <string>

std::map<std::string, int> count_words(const std::string &text) {
    std::map<std::string, int> counts;
    std::string word;
    for (unsigned char c : text + " ") {
        if (std::isalpha(c)) {
            word += std::tolower(c);
        } else if (!word.empty()) {
            counts[word]++;
            word.clear();
        }
    }
    return counts;
}
