#include "golden/store/golden_store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "base/findings/finding.hpp"
#include "base/findings/interruption.hpp"
#include "base/text/strings.hpp"
#include "input/io/pieces.hpp"
#include "suite/variant.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraftPrefix = ".tracegold-draft-";

[[noreturn]] void unwritable(const fs::path& path, std::string_view why) {
  throw Stop(Rule::golden_unwritable, {},
             fmt::format("This cannot be written: {}. No golden of the case was changed.", why), shown_path(path));
}

void refuse_link(const fs::path& path) {
  if (std::error_code absent; fs::is_symlink(fs::symlink_status(path, absent)))
    unwritable(path, "it is a symbolic link, which could lead out of golden/");
}

void make_folder(const fs::path& path) {
  refuse_link(path);
  std::error_code problem;
  fs::create_directory(path, problem);
  if (problem) unwritable(path, problem.message());
}

// Makes two updates at once take turns. The system lets go of it if this process is killed.
class StoreLock {
 public:
  explicit StoreLock(const Suite& suite) {
    std::error_code reported_below;
    fs::create_directories(suite.root, reported_below);  // a user's own tests have none before their first golden
    make_folder(suite.goldens());
    descriptor_ = ::open(suite.goldens().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor_ < 0) unwritable(suite.goldens(), std::strerror(errno));
    while (::flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  StoreLock(const StoreLock&) = delete;
  StoreLock& operator=(const StoreLock&) = delete;
  ~StoreLock() { ::close(descriptor_); }

 private:
  int descriptor_;
};

// These return the system's error number, or zero.
int write_whole(int file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) content.remove_prefix(static_cast<size_t>(written));
  }
  return 0;
}

int write_durably(const fs::path& path, const Source& text) {
  constexpr mode_t kAnyone = 0666;
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kAnyone);
  if (file < 0) return errno;
  int problem = 0;
  try {
    for_each_piece(text, [&](std::string_view piece) {
      if (problem == 0) problem = write_whole(file, piece);
    });
  } catch (...) {
    ::close(file);
    throw;
  }
  if (problem == 0 && ::fsync(file) != 0) problem = errno;
  return ::close(file) != 0 && problem == 0 ? errno : problem;
}

bool is_draft(const fs::path& path) { return path.filename().string().starts_with(kDraftPrefix); }

// Also those of an update that was killed.
void remove_drafts(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (std::error_code ignored; is_draft(entry)) fs::remove(entry, ignored);
  }
}

// `path` is relative to golden/. The folders that this leaves empty go too.
std::error_code remove_file(const Suite& suite, const fs::path& path) {
  std::error_code problem;
  fs::remove(suite.goldens() / path, problem);
  std::error_code not_empty = problem;
  for (fs::path folder = path.parent_path(); !folder.empty() && !not_empty; folder = folder.parent_path())
    fs::remove(suite.goldens() / folder, not_empty);
  return problem;
}

void remove_or_stop(const Suite& suite, const fs::path& path) {
  if (const std::error_code problem = remove_file(suite, path))
    throw Stop(Rule::golden_unwritable, {}, fmt::format("This cannot be removed: {}.", problem.message()),
               shown_path(suite.goldens() / path));
}

}  // namespace

Source text_of_golden(const Golden& golden, const Limits& limits) {
  return golden.file.empty() ? memory_source(golden.content, "", limits) : open_source(golden.file, "", limits);
}

void write_goldens(const Suite& suite, const std::string& case_name, const std::vector<Golden>& goldens) {
  if (goldens.empty()) return;
  if (!is_case_name(case_name)) unwritable(suite.goldens(), "the case's name leads out of it");
  const StoreLock lock(suite);
  fs::path folder = suite.goldens();
  for (const std::string_view part : split(case_name, '/')) make_folder(folder /= part);
  remove_drafts(folder);
  const auto draft = [&](size_t index) { return folder / fmt::format("{}{}", kDraftPrefix, index); };
  for (const Golden& golden : goldens) {
    if (!golden.name.starts_with(variant_folder(suite)))
      unwritable(folder / golden.name, "it is a default golden, and this is the update of a variant");
    refuse_link((folder / golden.name).parent_path());
    refuse_link(folder / golden.name);
    if (fs::is_directory(folder / golden.name)) unwritable(folder / golden.name, "it is a folder");
  }
  try {
    for (size_t i = 0; i < goldens.size(); ++i) {
      if (goldens[i].removed) continue;
      make_folder((folder / goldens[i].name).parent_path());
      const int problem = write_durably(draft(i), text_of_golden(goldens[i], suite.limits));
      if (problem != 0) unwritable(folder / goldens[i].name, std::strerror(problem));
    }
    stop_if_interrupted();
  } catch (...) {
    remove_drafts(folder);
    throw;
  }
  for (size_t i = 0; i < goldens.size(); ++i) {
    if (!goldens[i].removed) fs::rename(draft(i), folder / goldens[i].name);
  }
  for (const Golden& golden : goldens) {
    if (golden.removed) remove_or_stop(suite, fs::path(case_name) / golden.name);
  }
}

void append_to_list(const Suite& suite, std::string_view file, std::string_view line) {
  const StoreLock lock(suite);
  const fs::path path = suite.goldens() / file;
  refuse_link(path);
  std::string list = fs::exists(path) ? read_all(open_source(path, "", suite.limits)) : "";
  if (!list.empty() && !list.ends_with('\n')) list += '\n';
  remove_drafts(suite.goldens());
  const fs::path draft = suite.goldens() / kDraftPrefix;
  if (const int problem = write_durably(draft, memory_source(fmt::format("{}{}\n", list, line), "")); problem != 0)
    unwritable(path, std::strerror(problem));
  fs::rename(draft, path);
}

void clear_drafts(const Suite& suite) {
  std::error_code problem;
  if (!fs::is_directory(fs::symlink_status(suite.goldens(), problem))) return;
  const StoreLock lock(suite);  // whoever holds it has the only drafts that are still wanted
  std::vector<fs::path> drafts;
  for (fs::recursive_directory_iterator entry(suite.goldens(), fs::directory_options::skip_permission_denied, problem),
       end;
       !problem && entry != end; entry.increment(problem)) {
    if (is_draft(entry->path())) drafts.push_back(entry->path().lexically_relative(suite.goldens()));
  }
  // One that cannot be removed harms nothing, since no case reads it.
  for (const fs::path& draft : drafts) problem = remove_file(suite, draft);
}

void remove_goldens(const Suite& suite, const std::vector<std::string>& paths) {
  if (paths.empty()) return;
  const StoreLock lock(suite);
  for (const std::string& path : paths) remove_or_stop(suite, path);
}

}  // namespace tracegold
