// Keeps a program from replacing or blocking the trap's signal, while its own handler still gets real crashes.
#include "run/clocks/cycle_trap.hpp"
#include "run/clocks/interpose.hpp"

using namespace tracegold::clocks;

namespace {

sighandler_t exchange_crash_handler(sighandler_t handler, unsigned flags) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  exchange_crash_action(&action, &action);
  return action.sa_handler;
}

bool is_trap(int number) { return number == SIGSEGV && has_trap(); }

}  // namespace

EXPORTED int sigaction(int number, const struct sigaction* wanted, struct sigaction* previous) noexcept {
  if (is_trap(number)) {
    exchange_crash_action(wanted, previous);
    return 0;
  }
  if (wanted == nullptr) return NEXT(sigaction)(number, nullptr, previous);
  struct sigaction action = *wanted;
  action.sa_mask = *TrapMask(&wanted->sa_mask).get();
  return NEXT(sigaction)(number, &action, previous);
}

EXPORTED sighandler_t signal(int number, sighandler_t handler) noexcept {
  return is_trap(number) ? exchange_crash_handler(handler, SA_RESTART) : NEXT(signal)(number, handler);
}

// What signal becomes in strict ISO C.
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) noexcept {
  return is_trap(number) ? exchange_crash_handler(handler, SA_RESETHAND) : NEXT(__sysv_signal)(number, handler);
}

EXPORTED int sigprocmask(int how, const sigset_t* mask, sigset_t* previous) noexcept {
  return NEXT(sigprocmask)(how, how == SIG_UNBLOCK ? mask : TrapMask(mask).get(), previous);
}

EXPORTED int pthread_sigmask(int how, const sigset_t* mask, sigset_t* previous) noexcept {
  return NEXT(pthread_sigmask)(how, how == SIG_UNBLOCK ? mask : TrapMask(mask).get(), previous);
}

EXPORTED int sigsuspend(const sigset_t* mask) { return NEXT(sigsuspend)(TrapMask(mask).get()); }
