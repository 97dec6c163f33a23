// Starts other programs under the script, whatever environment they are given.
// An exec may follow vfork, so memory comes from the stack.
#include <alloca.h>
#include <spawn.h>
#include <wordexp.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "run/clocks/cycle_trap.hpp"
#include "run/clocks/interpose.hpp"
#include "run/clocks/programs.hpp"
#include "run/clocks/timeline.hpp"

using namespace tracegold::clocks;

namespace {

using Strings = char* const*;
using Parts = std::initializer_list<std::string_view>;

size_t length_of(Strings strings) {
  size_t count = 0;
  while (strings != nullptr && strings[count] != nullptr) ++count;
  return count;
}

size_t size_of(Parts parts) {
  size_t size = 1;
  for (const std::string_view part : parts) size += part.size();
  return size;
}

char* join_into(void* space, Parts parts) {
  char* end = static_cast<char*>(space);
  for (const std::string_view part : parts) end = std::copy(part.begin(), part.end(), end);
  *end = '\0';
  return static_cast<char*>(space);
}

bool sets(std::string_view entry, std::string_view name) {
  return entry.starts_with(name) && entry.size() > name.size() && entry[name.size()] == '=';
}

// A variable whose list must have an item.
struct Needed {
  std::string_view name;
  std::string_view item;
  bool shares_variable;
};

// Calls `start` with an environment that loads this library, and with the trap off.
template <class Starter>
auto start_scripted(Strings given, Starter start) {
  if (state == nullptr) return start(given);
  const std::array<Needed, 4> needs{{{"LD_PRELOAD", state->library.data(), true},
                                     {kSanitizerVariables[0], kSanitizerOptions, true},
                                     {kSanitizerVariables[1], kSanitizerOptions, true},
                                     {kStateVariable, state->state_path.data(), false}}};
  size_t count = length_of(given);
  auto** environment = static_cast<char**>(alloca((count + needs.size() + 1) * sizeof(char*)));
  std::copy_n(given, count, environment);
  for (const Needed& need : needs) {
    char** entry = std::find_if(environment, environment + count, [&](char* text) { return sets(text, need.name); });
    const bool present = entry != environment + count;
    const std::string_view value = present ? *entry + need.name.size() + 1 : "";
    // A state of another name is that of a tracegold that runs inside this scenario.
    if (need.shares_variable ? value.find(need.item) != std::string_view::npos : !value.empty()) continue;
    const Parts parts{need.name, "=", need.item, value.empty() ? "" : ":", value};
    void* space = alloca(size_of(parts));
    *entry = join_into(space, parts);
    if (!present) ++count;
  }
  environment[count] = nullptr;

  const TrapPause pause;
  return start(environment);
}

void inspect(const char* path) {
  if (state != nullptr) report(obstacle_in(path, state->helpers.data()), path);
}

void inspect_on_path(const char* name) {
  if (std::strchr(name, '/') != nullptr) return inspect(name);
  const char* variable = std::getenv("PATH");
  Path path;
  for (std::string_view rest = variable != nullptr ? variable : "/bin:/usr/bin";;) {
    std::string_view folder = rest;
    folder.remove_suffix(rest.size() - std::min(rest.find(':'), rest.size()));
    const Parts parts{folder.empty() ? "." : folder, "/", name};
    if (size_of(parts) <= path.size() && ::access(join_into(path.data(), parts), X_OK) == 0)
      return inspect(path.data());
    if (folder.size() == rest.size()) return;
    rest.remove_prefix(folder.size() + 1);
  }
}

void inspect_at(int folder, const char* name) {
  if (folder == AT_FDCWD || name[0] == '/') return inspect(name);
  Path path;
  std::snprintf(path.data(), path.size(), "/proc/self/fd/%d%s%s", folder, name[0] == '\0' ? "" : "/", name);
  inspect(path.data());
}

// For the functions of libc that start a shell with `environ`. It is swapped only where it has to be, since other
// threads may use it meanwhile.
template <class Starter>
auto start_shell(Starter start) {
  return start_scripted(environ, [&](Strings environment) {
    char** const own = environ;
    const size_t count = length_of(own);
    if (length_of(environment) == count && std::equal(own, own + count, environment)) return start();
    environ = const_cast<char**>(environment);
    const auto result = start();
    environ = own;
    return result;
  });
}

// Calls `start` with the arguments of an execl as an array. `list` is then just behind their end.
template <class Starter>
int with_arguments(const char* first, va_list& list, Starter start) {
  va_list counted;
  va_copy(counted, list);
  size_t count = 1;
  for (const char* argument = first; argument != nullptr; argument = va_arg(counted, char*)) ++count;
  va_end(counted);
  auto** arguments = static_cast<char**>(alloca(count * sizeof(char*)));
  arguments[0] = const_cast<char*>(first);
  for (size_t i = 1; i < count; ++i) arguments[i] = va_arg(list, char*);
  return start(arguments);
}

}  // namespace

EXPORTED int execve(const char* path, Strings arguments, Strings given) noexcept {
  inspect(path);
  return start_scripted(given, [&](Strings environment) { return NEXT(execve)(path, arguments, environment); });
}

EXPORTED int execvpe(const char* name, Strings arguments, Strings given) noexcept {
  inspect_on_path(name);
  return start_scripted(given, [&](Strings environment) { return NEXT(execvpe)(name, arguments, environment); });
}

EXPORTED int fexecve(int file, Strings arguments, Strings given) noexcept {
  inspect_at(file, "");
  return start_scripted(given, [&](Strings environment) { return NEXT(fexecve)(file, arguments, environment); });
}

EXPORTED int execveat(int folder, const char* name, Strings arguments, Strings given, int flags) noexcept {
  inspect_at(folder, name);
  return start_scripted(given, [&](Strings environment) {
    return static_cast<int>(kernel(SYS_execveat, folder, name, arguments, environment, flags));
  });
}

EXPORTED int execv(const char* path, Strings arguments) noexcept { return execve(path, arguments, environ); }

EXPORTED int execvp(const char* name, Strings arguments) noexcept { return execvpe(name, arguments, environ); }

EXPORTED int execl(const char* path, const char* first, ...) noexcept {
  va_list list;
  va_start(list, first);
  const int result = with_arguments(first, list, [&](Strings arguments) { return execv(path, arguments); });
  va_end(list);
  return result;
}

EXPORTED int execlp(const char* name, const char* first, ...) noexcept {
  va_list list;
  va_start(list, first);
  const int result = with_arguments(first, list, [&](Strings arguments) { return execvp(name, arguments); });
  va_end(list);
  return result;
}

EXPORTED int execle(const char* path, const char* first, ...) noexcept {
  va_list list;
  va_start(list, first);
  const int result =
      with_arguments(first, list, [&](Strings arguments) { return execve(path, arguments, va_arg(list, Strings)); });
  va_end(list);
  return result;
}

EXPORTED int posix_spawn(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                         const posix_spawnattr_t* attributes, Strings arguments, Strings given) {
  inspect(path);
  return start_scripted(given, [&](Strings environment) {
    return NEXT(posix_spawn)(child, path, actions, attributes, arguments, environment);
  });
}

EXPORTED int posix_spawnp(pid_t* child, const char* name, const posix_spawn_file_actions_t* actions,
                          const posix_spawnattr_t* attributes, Strings arguments, Strings given) {
  inspect_on_path(name);
  return start_scripted(given, [&](Strings environment) {
    return NEXT(posix_spawnp)(child, name, actions, attributes, arguments, environment);
  });
}

EXPORTED int system(const char* line) {
  return start_shell([&] { return NEXT(system)(line); });
}

EXPORTED FILE* popen(const char* line, const char* mode) {
  return start_shell([&] { return NEXT(popen)(line, mode); });
}

EXPORTED int wordexp(const char* words, wordexp_t* expanded, int flags) {
  return start_shell([&] { return NEXT(wordexp)(words, expanded, flags); });
}
