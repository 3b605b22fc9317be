/* Written by mutagrade. The grader uses its own copy, so changes here have no effect on a grade. */
{{ comment }}#ifndef SOLVE_H
#define SOLVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

{% for definition in structs -%}
typedef struct {{ definition.name }} {
{%- for field in definition.fields %}
    {{ field }};
{%- endfor %}
} {{ definition.name }};

{% endfor -%}
{% if declares_solve -%}
/* Fill in *out and return 0. Whatever *out points to must outlive the call; it is never freed. */
__attribute__((visibility("default"))) int32_t solve(const solve_args *args, solve_result *out);

{% endif -%}
/* A hash of the types above, by which the grader knows a library built for another contract. */
__attribute__((weak, visibility("default"))) extern const uint64_t solve_signature;
const uint64_t solve_signature = UINT64_C({{ hash }});

#ifdef __cplusplus
}
#endif

#endif

