/* Finds an endless loop, where the harness asks: the calls that many looks at the stack have in common. */

#include "world.h"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum { DEEPEST = 256, LOOKS = 80, FIRST_LOOK_MICROSECONDS = 200000 };

static const char *report;
static uint64_t program_base;
/* From the outermost call inwards. The last is the first that differs between looks. */
static uint64_t calls[DEEPEST];
static int kept, looks;

static void look(int signal) {
    (void)signal;
    void *stack[DEEPEST];
    /* The two innermost frames are this handler and its way back. */
    int depth = backtrace(stack, DEEPEST), own = depth - 2;
    if (!looks || own < kept) kept = own < 0 ? 0 : own;
    for (int i = 0; i < kept; i++) {
        uint64_t call = (uint64_t)stack[depth - 1 - i] - program_base;
        if (looks && calls[i] != call) kept = i + 1;
        calls[i] = call;
    }
    if (++looks < LOOKS) return;
    int file = open(report, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    _exit(write(file, calls, kept * sizeof *calls) < 0);
}

static int take_first_base(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    program_base = object->dlpi_addr;
    return 1;
}

__attribute__((constructor)) static void start_looking(void) {
    if (!(report = getenv("TTYGRADE_LOOP_REPORT"))) return;
    dl_iterate_phdr(take_first_base, 0);
    /* The first call loads the unwinder, which a handler must not. */
    void *frame;
    backtrace(&frame, 1);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = look, .sa_flags = SA_RESTART}, 0);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, FIRST_LOOK_MICROSECONDS}}, 0);
}
