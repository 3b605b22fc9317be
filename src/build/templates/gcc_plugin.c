/* A plugin that has gcc do once what is the same for every solver. build/paused.rs describes it.
 * It declares what it uses of gcc, whose plugin headers are seldom installed. A gcc that lacks any
 * of that refuses to load it. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int plugin_is_GPL_compatible;
extern const char **plugin_event_name;
void register_callback(const char *plugin, int event, void (*call)(void *, void *), void *data);
void initialize_rtl(void) __asm__("_Z14initialize_rtlv");
void register_pragma(const char *space, const char *name, void (*call)(void *))
    __asm__("_Z17c_register_pragmaPKcS0_PFvP10cpp_readerE");
/* Only the C++ compiler has this. */
void instantiate_pending_templates(int) __asm__("_Z29instantiate_pending_templatesi")
    __attribute__((weak));

enum { CONTROL = 0, EVENTS_SEARCHED = 40 };
/* Older headers do not name this system call. It has one number on x86-64 and aarch64. */
enum { LANDLOCK_RESTRICT_SELF = 446 };

static void instantiate(void *reader) {
    instantiate_pending_templates(0);
}

static void assemble_and_link(int status, void *data) {
    static char *const assemble[] = {"as", "solver.s", "-o", "solver.o", NULL};
    static char *const link[] = {"ld", /*{link}*/ NULL};
    if (status != 0) _exit(1);
    pid_t assembler = vfork();
    if (assembler == 0) {
        execvp(assemble[0], assemble);
        _exit(1);
    }
    if (assembler > 0 && waitpid(assembler, &status, 0) > 0 && status == 0) execvp(link[0], link);
    _exit(1);
}

static int reopen(int number, const char *path, int flags) {
    int opened = open(path, flags, 0600);
    return opened < 0 || dup2(opened, number) < 0 || close(opened);
}

/* Leaves a child as confined as any compiler. Not zero if a step fails. `ruleset` is -1 only where
 * there is no Landlock. */
static int confine(int folder, int ruleset) {
    /* The grader ends a compiler by its process group, so nothing may leave that. */
    struct sock_filter stay[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setpgid, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof stay / sizeof *stay, stay};
    return setpgid(0, 0) || fchdir(folder) || close(folder)
        || (ruleset >= 0 && (syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0) || close(ruleset)))
        || syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter)
        || reopen(0, "/dev/null", O_RDONLY) || reopen(2, "/dev/null", O_WRONLY)
        || reopen(1, "solver.s", O_WRONLY | O_CREAT | O_EXCL);
}

/* Gives how many descriptors came with the next request: none, at the end of them. */
static int request(int descriptors[2]) {
    union { struct cmsghdr head; char room[CMSG_SPACE(2 * sizeof(int))]; } attached;
    char byte;
    struct iovec body = {&byte, 1};
    struct msghdr message = {.msg_iov = &body, .msg_iovlen = 1,
                             .msg_control = &attached, .msg_controllen = sizeof attached};
    if (recvmsg(CONTROL, &message, 0) != 1 || message.msg_flags || !CMSG_FIRSTHDR(&message)) return 0;
    size_t bytes = attached.head.cmsg_len - CMSG_LEN(0);
    memcpy(descriptors, CMSG_DATA(&attached.head), bytes);
    return bytes / sizeof(int);
}

static void answer(int number) {
    if (write(CONTROL, &number, sizeof number) != sizeof number) _exit(1);
}

/* Once gcc opens the file that marks the pause, this is a fork server, and returns only in children. */
static void serve(void *file, void *data) {
    static int paused;
    if (paused || strcmp(file, "/*{pause}*/") != 0) return;
    paused = 1;
    initialize_rtl();
    for (pid_t child = 0;;) {
        int descriptors[2] = {-1, -1}, count = request(descriptors);
        if (child > 0) waitpid(child, NULL, 0);
        if (count == 0) _exit(0);
        if ((child = fork()) == 0) {
            if (confine(descriptors[0], descriptors[1]) || on_exit(assemble_and_link, NULL)) _exit(1);
            return;
        }
        answer(child > 0 ? (setpgid(child, child), child) : -errno);
        while (count > 0) close(descriptors[--count]);
        siginfo_t end;
        if (child < 0 || waitid(P_PID, child, &end, WEXITED | WNOWAIT)) _exit(1);
        answer(end.si_code == CLD_EXITED ? end.si_status << 8 : end.si_status);
    }
}

int plugin_init(void *arguments, void *version) {
    if (instantiate_pending_templates) register_pragma("mutagrade", "instantiate", instantiate);
    /* The events' numbers differ between versions, so this one is found by its name. */
    for (int event = 0; event < EVENTS_SEARCHED; event++) {
        if (strcmp(plugin_event_name[event], "PLUGIN_INCLUDE_FILE") == 0) {
            register_callback("mutagrade", event, serve, NULL);
            return 0;
        }
    }
    return 1;
}
