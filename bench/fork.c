/* The least that running a prebuilt solver can cost: a bare fork, dlopen and the calls.
 * It prints 1 or 0 for each library that it is given. cases.h holds the fixtures. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

int main(int count, char **libraries) {
    for (int i = 1; i < count; i++) {
        if (fork() == 0) _exit(failures(dlsym(dlopen(libraries[i], RTLD_NOW), "solve")) != 0);
        int status;
        wait(&status);
        printf("%d\n", status == 0);
    }
}
