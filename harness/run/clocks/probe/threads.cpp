// Steps with several threads.
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <barrier>
#include <condition_variable>
#include <csignal>
#include <future>
#include <thread>

#include "steps.hpp"

namespace probe {
namespace {

using namespace std::chrono_literals;

void print_span() {
  const long began = now();
  nap();
  print(now() - began);
}

// Runs `work` on one of two workers.
void in_pool(void (*work)()) {
  std::promise<void> done;
  std::thread idle([waited = done.get_future()] { waited.wait(); });
  std::thread(work).join();
  done.set_value();
  idle.join();
}

// It reads no clock.
void keep_busy() {
  for (int i = 0; i < 100'000; ++i) ::getppid();
}

// How much later than a worker that woke it the main thread reads the clock.
void print_lag(void (*wake)(), void (*wait)()) {
  static std::atomic<long> seen;
  std::thread([wake] {
    nap();
    seen = now();
    wake();
    while (true) nap();
  }).detach();
  wait();
  print(now() - seen);
}

}  // namespace

Steps threads() {
  return {
      {"worker", [] { std::thread(print_span).join(); }},
      {"worker-rdtsc", [] { std::thread([] { print(cycles()); }).join(); }},
      {"pool", [] { in_pool(print_span); }},
      {"pool-spin",
       [] {
         in_pool([] {
           for (const long end = now() + kNap.tv_nsec; now() < end;) {
           }
         });
       }},
      {"answered",
       [] {
         std::promise<void> answer;
         std::thread worker([&] {
           nap();
           answer.set_value();
         });
         print(answer.get_future().wait_for(20s) == std::future_status::ready ? 1 : 0);
         worker.join();
       }},
      {"background",
       [] {
         static std::atomic<int> rounds;
         std::thread([] {
           for (; now() > 0; ++rounds) nap();
         }).detach();
         keep_busy();
         print(now() > 0 ? rounds.load() : -1);
         ::usleep(7000);
         print(rounds);
       }},
      {"wake-by-pipe",
       [] {
         static std::array<int, 2> ends;
         if (::pipe(ends.data()) != 0) std::abort();
         print_lag([] { ::eventfd_write(ends[1], 1); },
                   [] {
                     eventfd_t got = 0;
                     ::eventfd_read(ends[0], &got);
                   });
       }},
      {"wake-by-barrier",
       [] {
         static std::barrier both(2);
         print_lag([] { both.arrive_and_wait(); }, [] { both.arrive_and_wait(); });
       }},
      {"wake-by-memory",
       [] {
         static std::atomic<bool> done;
         print_lag([] { done = true; },
                   [] {
                     while (!done) ::sched_yield();
                   });
       }},
      {"wake-by-signal",
       [] {
         static sigset_t awaited;
         sigaddset(&awaited, SIGUSR1);
         ::pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
         print_lag([] { ::kill(::getpid(), SIGUSR1); }, [] { ::sigwaitinfo(&awaited, nullptr); });
       }},
      {"sampling-thread",
       [] {
         ::signal(SIGPROF, SIG_IGN);
         std::thread([main = ::pthread_self()] { ::pthread_kill(main, SIGPROF); }).join();
       }},
      {"sampling-process", [] { ::process_vm_readv(::getppid(), nullptr, 0, nullptr, 0, 0); }},
      {"others-cpu",
       [] {
         std::promise<void> has_read;
         std::promise<void> done;
         std::thread worker([&] {
           for (int i = 0; i < 5; ++i) now();
           has_read.set_value();
           done.get_future().wait();
         });
         has_read.get_future().wait();
         clockid_t id = 0;
         ::pthread_getcpuclockid(worker.native_handle(), &id);
         print(now(id));
         done.set_value();
         worker.join();
         print(now(CLOCK_PROCESS_CPUTIME_ID));
       }},
      {"many-signals",
       [] {
         std::mutex mutex;
         std::condition_variable changed;
         int turn = 0;
         const auto play = [&](int side) {
           for (int round = 0; round < 100; ++round) {
             std::unique_lock lock(mutex);
             if (!changed.wait_for(lock, 1h, [&] { return turn == side; })) std::abort();
             for (int i = 0; i < 1000; ++i) ::getppid();
             turn = 1 - side;
             changed.notify_one();
           }
         };
         std::thread other(play, 1);
         play(0);
         other.join();
         print(1);
       }},
  };
}

}  // namespace probe
