#include "run/clocks/cycle_trap.hpp"

#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <ucontext.h>

#include <cerrno>

#include "run/clocks/interpose.hpp"
#include "run/clocks/programs.hpp"
#include "run/clocks/timeline.hpp"
#include "run/clocks/timers.hpp"

// libc's sigaction, by a name that neither this library nor a sanitizer stands in for.
extern "C" int __sigaction(int signal, const struct sigaction* wanted, struct sigaction* previous);

namespace tracegold::clocks {
namespace {

// The kernel's set of signals is one word.
constexpr std::uint64_t kTrapSignal = std::uint64_t{1} << (SIGSEGV - 1);

bool trapping = false;
struct sigaction crash_action;
long own_process = 0;

bool set_trap(bool on) {
  const int error = errno;
  const bool done = kernel(SYS_prctl, PR_SET_TSC, on ? PR_TSC_SIGSEGV : PR_TSC_ENABLE, 0L, 0L, 0L) == 0;
  errno = error;
  return done;
}

#ifdef __x86_64__

std::uintptr_t vdso_begin = 0;
std::uintptr_t vdso_end = 0;

void find_vdso() {
  vdso_begin = vdso_end = ::getauxval(AT_SYSINFO_EHDR);
  if (vdso_begin == 0) return;
  const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(vdso_begin);  // NOLINT(performance-no-int-to-ptr)
  vdso_end += header->e_shoff;                                           // its table of sections follows its code
}

// Go installs its handler with the system call, so the trap would crash it.
bool is_go_process() {
  const auto file = static_cast<int>(kernel(SYS_openat, AT_FDCWD, "/proc/self/exe", O_RDONLY | O_CLOEXEC));
  ElfW(Ehdr) header{};
  const bool go = read_at(file, 0, header) && has_go_note(file, header);
  kernel(SYS_close, file);
  return go;
}

// libc calls the vDSO for its own needs, such as a temporary file's name. How often is chance, so it takes no tick.
std::uint64_t cycles_for(std::uintptr_t address) {
  if (address < vdso_begin || address >= vdso_end) return static_cast<std::uint64_t>(read_clock(Clock::cycles));
  const TrapPause pause;
  return __builtin_ia32_rdtsc();
}

bool emulate(const siginfo_t& cause, greg_t* registers) {
  if (cause.si_code != SI_KERNEL) return false;  // any other fault may be that the code cannot be read
  const auto address = static_cast<std::uintptr_t>(registers[REG_RIP]);
  const auto* code = reinterpret_cast<const unsigned char*>(address);  // NOLINT(performance-no-int-to-ptr)
  const bool rdtsc = code[0] == 0x0f && code[1] == 0x31;
  const bool rdtscp = code[0] == 0x0f && code[1] == 0x01 && code[2] == 0xf9;
  if (!rdtsc && !rdtscp) return false;
  const std::uint64_t cycles = cycles_for(address);
  registers[REG_RAX] = static_cast<std::uint32_t>(cycles);
  registers[REG_RDX] = static_cast<std::uint32_t>(cycles >> 32);
  if (rdtscp) registers[REG_RCX] = 0;  // the processor's number
  registers[REG_RIP] += rdtscp ? 3 : 2;
  return true;
}

// Does what the kernel would have done without the trap.
void pass_on(siginfo_t* cause, void* context) {
  const struct sigaction action = crash_action;
  const bool sent = cause->si_code <= 0;
  if (action.sa_handler == SIG_IGN && sent) return;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    const struct sigaction fatal {};
    __sigaction(SIGSEGV, &fatal, nullptr);
    if (sent) kernel(SYS_tgkill, kernel(SYS_getpid), kernel(SYS_gettid), SIGSEGV);
    return;  // a fault happens again
  }
  if ((action.sa_flags & SA_RESETHAND) != 0) crash_action = {};
  // SIGSEGV itself stays unblocked, since the program's handler may read the counter too.
  kernel(SYS_rt_sigprocmask, SIG_BLOCK, TrapMask(&action.sa_mask).get(), nullptr, sizeof kTrapSignal);
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(SIGSEGV, cause, context);
  } else {
    action.sa_handler(SIGSEGV);
  }
}

void on_signal(int /*signal*/, siginfo_t* cause, void* context) {
  if (!emulate(*cause, static_cast<ucontext_t*>(context)->uc_mcontext.gregs)) pass_on(cause, context);
}

// On the alternate stack only if the program's handler asked for it, which needs it to report a stack overflow.
void install_handler(struct sigaction* previous) {
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART | (crash_action.sa_flags & SA_ONSTACK);
  __sigaction(SIGSEGV, &action, previous);
}

#else

void install_handler(struct sigaction* /*previous*/) {}

#endif

}  // namespace

bool start_trap() {
#ifdef __x86_64__
  if (is_go_process()) return true;
  find_vdso();
  if (!set_trap(true)) return false;
  trapping = true;
  const auto note_process = [] { own_process = kernel(SYS_getpid); };
  note_process();
  ::pthread_atfork(nullptr, nullptr, note_process);
  install_handler(&crash_action);
  unblock_trap();
#endif
  return true;
}

bool has_trap() { return trapping; }

void unblock_trap() {
  if (trapping) kernel(SYS_rt_sigprocmask, SIG_UNBLOCK, &kTrapSignal, nullptr, sizeof kTrapSignal);
}

void exchange_crash_action(const struct sigaction* wanted, struct sigaction* previous) {
  const struct sigaction before = crash_action;
  // A child of vfork, which resets its handlers before exec, shares this memory with its parent.
  if (wanted != nullptr && kernel(SYS_getpid) == own_process) {
    crash_action = *wanted;
    install_handler(nullptr);
  }
  if (previous != nullptr) *previous = before;
}

TrapPause::TrapPause() {
  if (trapping) set_trap(false);
}

TrapPause::~TrapPause() {
  if (trapping) set_trap(true);
}

TrapMask::TrapMask(const sigset_t* wanted) : given_(wanted != nullptr) {
  if (given_) mask_ = *wanted;
  if (trapping) mask_.__val[0] &= ~kTrapSignal;
}

}  // namespace tracegold::clocks
