// The entry point of C++ code. It turns an exception into a status, and names the exception.

// The whole of <exception> takes longer to compile than many a solver.
#if __has_include(<bits/exception.h>)
#include <bits/exception.h>
#else
#include <exception>
#endif

// These are declared under names of their own, so that they clash with no header and no solver.
struct mutagrade_type_info {
    const void *methods;
    const char *name;
};
const mutagrade_type_info *mutagrade_exception_type() noexcept __asm__("__cxa_current_exception_type");
char *mutagrade_demangle(const char *, char *, void *, int *) noexcept __asm__("__cxa_demangle");
int mutagrade_print(int, const char *, ...) noexcept __asm__("dprintf");
int *mutagrade_errno() noexcept __asm__("__errno_location");

static int mutagrade_report(const char *what) {
    const char *mangled = mutagrade_exception_type()->name;
    if (*mangled == '*') mangled++;
    // The worker tells a failed allocation by errno.
    const int out_of_memory = 12;
    int error = __builtin_strcmp(mangled, "St9bad_alloc") ? *mutagrade_errno() : out_of_memory;
    const char *name = mutagrade_demangle(mangled, nullptr, nullptr, nullptr);
    mutagrade_print(2, "uncaught exception %s%s%s\n", name ? name : mangled, *what ? ": " : "", what);
    *mutagrade_errno() = error;
    return 1;
}

// Reports the exception that is being handled.
static int mutagrade_report_current() {
    try {
        throw;
    } catch (const std::exception &exception) {
        return mutagrade_report(exception.what());
    } catch (const char *text) {
        return mutagrade_report(text ? text : "");
    } catch (...) {
        return mutagrade_report("");
    }
}

#ifndef MUTAGRADE_TRACED
extern "C" int mutagrade_entry(const void *args, void *out) {
    try {
        return mutagrade_run(args, out);
    } catch (...) {
        // A thread that exits is unwound with no exception of C++'s.
        if (!mutagrade_exception_type()) throw;
        return mutagrade_report_current();
    }
}
#else
// A traced build catches nothing. Then nothing is unwound, and the stack still shows who threw.
void *mutagrade_set_terminate(void (*)()) noexcept __asm__("_ZSt13set_terminatePFvvE");

static void mutagrade_terminate() {
    if (mutagrade_exception_type()) mutagrade_report_current();
    __builtin_abort();
}

extern "C" int mutagrade_entry(const void *args, void *out) {
    mutagrade_set_terminate(mutagrade_terminate);
#if defined(_GLIBCXX_IOSTREAM) || defined(_LIBCPP_IOSTREAM)
    // After sync_with_stdio(false), std::cout has a buffer of its own.
    std::cout << std::unitbuf;
#endif
    return mutagrade_run(args, out);
}
#endif
