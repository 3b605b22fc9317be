#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include "solve.h"

/* In the C ABI, a map is a list of pairs. */
int32_t solve(const solve_args *args, solve_result *out) {
    char *text = strdup(args->text);
    solve_tuple2_string_i64 *pairs = calloc(strlen(text) + 1, sizeof *pairs);
    size_t count = 0;
    for (char *c = text; *c; c++) *c = isalpha((unsigned char)*c) ? tolower(*c) : ' ';
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) {
        size_t i = 0;
        while (i < count && strcmp(pairs[i]._0, word) != 0) i++;
        if (i == count) pairs[count++]._0 = word;
        pairs[i]._1++;
    }
    out->value.items = pairs;
    out->value.len = count;
    return 0;
}
