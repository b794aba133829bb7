// The dispatch table, and all that must happen on the host's thread before Go is entered.
//
// Every parameter of the API is an integer or a pointer, which Linux's calling conventions pass alike
// whether or not a function is variadic. So one variadic stub serves each entry, with no OpenCL header.

#define _GNU_SOURCE
#include "_cgo_export.h"

#include <execinfo.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { OUT_OF_RESOURCES = -5, GET_PLATFORM_IDS = 0, GET_EXTENSION_FUNCTION_ADDRESS = 65 };

static struct entry entries[MAX_ENTRIES];
static pthread_once_t once = PTHREAD_ONCE_INIT;
static int started, forked;
static __thread int host_calls;

struct entry *entry_at(int index) { return &entries[index]; }

// Go's arithmetic assumes the default rounding, with denormals, and its threads inherit the mode of the one
// that loads the library. Go's own constructor runs between these two.
static fenv_t mode_at_load;

static void note_fork(void) { forked = 1; }

__attribute__((constructor(101))) static void before_go(void)
{
    fegetenv(&mode_at_load);
    fesetenv(FE_DFL_ENV);
    pthread_atfork(NULL, NULL, note_fork);
}

__attribute__((constructor)) static void after_go(void) { fesetenv(&mode_at_load); }

// A destructor runs after the host's own, which may release objects.
__attribute__((destructor)) static void at_exit(void)
{
    if (started && !forked) {
        fesetenv(FE_DFL_ENV);
        clvalidateClose();
    }
}

static void start(void)
{
    find_python();
    clvalidateStart();
    started = 1;
}

// A signal may come while a thread is on one of Go's small stacks, so each handler needs SA_ONSTACK.
// Hosts install theirs at any time. Looking is slow, so it is done once in a tick of the coarse clock.
static void move_signal_handlers(void)
{
    static atomic_long last;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (atomic_exchange(&last, now.tv_nsec) == now.tv_nsec)
        return;
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN &&
            !(action.sa_flags & SA_ONSTACK)) {
            action.sa_flags |= SA_ONSTACK;
            sigaction(number, &action, NULL);
        }
    }
}

// A forked child has none of Go's threads, so a call into Go would never return.
static uintptr_t refuse_in_child(const struct entry *entry, const struct frame *frame)
{
    static const char message[] = "clvalidate: a process that was forked after OpenCL was loaded cannot use it: "
                                  "fork first, or start the child with exec\n";
    static atomic_int said;
    if (!atomic_exchange(&said, 1))
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    if (entry->has_error_code && frame->words[entry->words - 1])
        *(int32_t *)frame->words[entry->words - 1] = OUT_OF_RESOURCES;
    return entry->returns_pointer ? 0 : (uintptr_t)OUT_OF_RESOURCES;
}

// It is inlined, since a call would take the place of one of the host's.
__attribute__((always_inline)) static inline void take_stack(struct frame *frame)
{
    backtrace((void **)frame->stack, STACK_DEPTH);
    frame->python_size = python_stack(frame->python, PYTHON_ROOM);
}

static uintptr_t enter(int index, uintptr_t first, va_list rest)
{
    char python[PYTHON_ROOM];
    struct frame frame = { .index = index, .words = { first }, .python = python };
    const struct entry *entry = &entries[index];
    fenv_t mode;
    if (!forked)
        pthread_once(&once, start);
    for (int i = 1; i < entry->words; i++)
        frame.words[i] = va_arg(rest, uintptr_t);
    if (forked)
        return refuse_in_child(entry, &frame);
    move_signal_handlers();
    if (entry->needs_stack)
        take_stack(&frame);
    fegetenv(&mode);
    fesetenv(FE_DFL_ENV);
    clvalidateEnter(&frame);
    if (frame.failure) {
        if (!entry->needs_stack)
            take_stack(&frame);
        clvalidateReport(&frame);
    }
    fesetenv(&mode);
    return frame.result;
}

// EACH lists the numbers from 1000, which are the entries' indexes without a leading zero.
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define FIFTY(X, n, a, b, c, d, e) TEN(X, n##a) TEN(X, n##b) TEN(X, n##c) TEN(X, n##d) TEN(X, n##e)
#define EACH(X) FIFTY(X, 10, 0, 1, 2, 3, 4) FIFTY(X, 10, 5, 6, 7, 8, 9) FIFTY(X, 11, 0, 1, 2, 3, 4)

#define STUB(n)                                          \
    static uintptr_t stub##n(uintptr_t first, ...)       \
    {                                                    \
        va_list rest;                                    \
        va_start(rest, first);                           \
        uintptr_t result = enter(n - 1000, first, rest); \
        va_end(rest);                                    \
        return result;                                   \
    }
#define ADDRESS(n) stub##n,

EACH(STUB)

static uintptr_t (*const dispatch[MAX_ENTRIES])(uintptr_t, ...) = { EACH(ADDRESS) };

uintptr_t dispatch_table(void) { return (uintptr_t)dispatch; }

// A loader finds the platform through these two.
int32_t clIcdGetPlatformIDsKHR(uint32_t room, void *platforms, uint32_t *count)
{
    return (int32_t)dispatch[GET_PLATFORM_IDS](room, platforms, count);
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return (void *)dispatch[GET_EXTENSION_FUNCTION_ADDRESS]((uintptr_t)name);
}

uintptr_t allocate_zeroed(size_t size)
{
    const uintptr_t huge_page = 2 << 20, start = (uintptr_t)calloc(size, 1), first = (start + huge_page - 1) & -huge_page;
    /* Faults on small pages can take longer than the kernels that fill them. */
    if (start && size >= 2 * huge_page) madvise((void *)first, (start + size - first) & -huge_page, MADV_HUGEPAGE);
    return start;
}

void free_allocated(uintptr_t memory) { free((void *)memory); }

void call_host(uintptr_t function, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)
{
    host_calls++;
    ((void (*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t))function)(a, b, c, d);
    host_calls--;
    fesetenv(FE_DFL_ENV);
}

int is_in_host_call(void) { return host_calls > 0; }

// Through the host's own stream, so that a kernel's text keeps its place among the host's.
void print_bytes(const void *bytes, size_t size)
{
    fwrite(bytes, 1, size, stdout);
    fflush(stdout);
}
