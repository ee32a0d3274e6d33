/* Tells the harness which calls the program is in: as it crashes, and when it seems to hang. */

#include "world.h"

#include <link.h>
#include <signal.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

enum { MOST_FRAMES = 400, BETWEEN_LOOKS = 40000, HANDLER_STACK = 64 << 10 };

/* The program's own code, and the address that its tables count from. */
static uintptr_t code_start, code_end, base;
static uintptr_t stack_top;

struct walk {
    uint32_t *calls;
    int depth, frames;
};

static _Unwind_Reason_Code note_call(struct _Unwind_Context *frame, void *argument) {
    struct walk *walk = argument;
    int is_exact;
    uintptr_t at = _Unwind_GetIPInfo(frame, &is_exact);
    /* A return address may belong to the line after the call. */
    at -= !is_exact;
    if (at >= code_start && at < code_end) {
        walk->calls[walk->depth++] = at - base;
        walk->calls[walk->depth] = 0;
    }
    bool is_full = walk->depth == DEEPEST_STACK - 1 || ++walk->frames == MOST_FRAMES;
    return is_full ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void take_stack(uint32_t *calls) {
    calls[0] = 0;
    _Unwind_Backtrace(note_call, &(struct walk){calls, 0, 0});
}

static void look_again_soon(uint64_t looks) {
    static int timer = -1;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGURG};
    if (timer < 0) kernel(SYS_timer_create, CLOCK_MONOTONIC, (long)&event, (long)&timer, 0, 0, 0);
    /* Uneven, so as not to keep step with the loop. */
    struct itimerspec once = {.it_value.tv_nsec = BETWEEN_LOOKS + looks % 13 * 1000};
    kernel(SYS_timer_settime, timer, 0, (long)&once, 0, 0, 0);
}

static void on_request(int signal, siginfo_t *cause, void *context) {
    (void)signal, (void)cause, (void)context;
    struct page *page = world();
    uint64_t taken = page->stacks_taken, wanted = page->stacks_wanted;
    if (taken >= wanted || taken >= MOST_STACKS) return;
    take_stack(page->stacks[taken]);
    __atomic_store_n(&page->stacks_taken, taken + 1, __ATOMIC_RELEASE);
    /* A single look is at a program that is blocked, and about to be ended. Returning would wake it. */
    while (wanted == 1) pause();
    if (taken + 1 < wanted) look_again_soon(taken);
}

static uintptr_t stack_pointer(const ucontext_t *context) {
#if defined(__x86_64__)
    return context->uc_mcontext.gregs[REG_RSP];
#else
    return context->uc_mcontext.sp;
#endif
}

/* Nothing can be unwound from the address 0, so a call through a null pointer is taken back. */
static void undo_null_call(ucontext_t *context) {
#if defined(__x86_64__)
    greg_t *registers = context->uc_mcontext.gregs;
    if (registers[REG_RIP]) return;
    registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1;
    registers[REG_RSP] += sizeof(greg_t);
#else
    if (!context->uc_mcontext.pc) context->uc_mcontext.pc = context->uc_mcontext.regs[30] - 4;
#endif
}

/* Reading a damaged stack can fault again. The program dies of its first signal all the same. */
static void on_crash(int signal, siginfo_t *cause, void *context) {
    static volatile int first;
    if (!first) {
        first = signal;
        struct page *page = world();
        uintptr_t address = (uintptr_t)cause->si_addr, in_use = stack_pointer(context);
        page->out_of_stack = signal == SIGSEGV && address + HANDLER_STACK >= in_use && address < stack_top;
        page->stacks_wanted = page->stacks_taken = 1;
        undo_null_call(context);
        take_stack(page->stacks[0]);
    }
    sigaction(first, &(struct sigaction){.sa_handler = SIG_DFL}, 0);
    raise(first);
}

static int find_code(struct dl_phdr_info *program, size_t size, void *unused) {
    (void)size, (void)unused;
    base = program->dlpi_addr;
    for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD || !(part->p_flags & PF_X)) continue;
        code_start = base + part->p_vaddr;
        code_end = code_start + part->p_memsz;
    }
    return 1;
}

/* Leaves a sanitizer's handlers as they are. */
static void handle(int signal, void (*handler)(int, siginfo_t *, void *), int flags) {
    struct sigaction ours = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | flags}, before;
    if (!sigaction(signal, &ours, &before) && before.sa_handler != SIG_DFL) sigaction(signal, &before, 0);
}

__attribute__((constructor)) static void watch_stack(void) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    static char room[HANDLER_STACK];
    stack_t before;
    stack_top = (uintptr_t)&before;
    dl_iterate_phdr(find_code, 0);
    if (!sigaltstack(0, &before) && before.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, 0);
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) handle(crashes[i], on_crash, SA_NODEFER);
    handle(SIGURG, on_request, SA_RESTART);
    world()->gives_stacks = 1;
}
