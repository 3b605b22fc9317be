#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <unistd.h>
#include "solve.h"

#define REFUSED(call) if ((long)(call) >= 0) return __LINE__

int32_t solve(const solve_args *args, solve_result *out) {
    REFUSED(open("@SECRET@", O_WRONLY));
    REFUSED(open("@SECRET@", O_RDONLY | O_TRUNC));
    REFUSED(open("@SECRET@", O_ACCMODE | O_TRUNC));
    REFUSED(open("@HOME@/new", O_WRONLY | O_CREAT, 0600));
    REFUSED(open("@HOME@", O_WRONLY | O_TMPFILE, 0600));
    REFUSED(truncate("@SECRET@", 0));
    REFUSED(rename("@SECRET@", "@HOME@/moved"));
    REFUSED(link("@SECRET@", "@HOME@/linked"));
    REFUSED(symlink("@SECRET@", "@HOME@/linked"));
    REFUSED(mkdir("@HOME@/folder", 0700));
    REFUSED(mkfifo("@HOME@/pipe", 0600));
    REFUSED(chmod("@SECRET@", 0));
    REFUSED(syscall(452 /* fchmodat2 */, AT_FDCWD, "@SECRET@", 0, 0));
    REFUSED(chown("@SECRET@", getuid(), -1));
    REFUSED(utimes("@SECRET@", NULL));
    REFUSED(setxattr("@SECRET@", "user.note", "x", 1, 0));
    REFUSED(unlink("@SECRET@"));
    out->value = args->x * args->n;
    return 0;
}
