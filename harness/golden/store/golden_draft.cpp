#include "golden/store/golden_draft.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "input/io/pieces.hpp"
#include "suite/scratch.hpp"

namespace tracegold {

Golden draft_golden(const Suite& suite, std::string name, const Form& form, Owner owner) {
  if (form.shape || !form.exact.events_path) return {std::move(name), write_form(form, owner)};
  Golden golden{std::move(name)};
  std::ofstream file;
  const auto spill = [&] {
    if (!golden.folder) {
      golden.folder = std::make_shared<const Scratch>(suite, "draft");
      golden.file = golden.folder->path() / "golden";
      file.open(golden.file, std::ios::binary);
    }
    if (!(file << golden.content << std::flush)) {
      throw Stop(Rule::golden_unwritable, {},
                 fmt::format("The new golden cannot be drafted in {}: {}. No golden of the case was changed.",
                             shown_path(suite.scratch), std::strerror(errno)));
    }
    golden.content.clear();
  };
  stream_golden(form, owner, [&](std::string_view text) {
    golden.content += text;
    if (golden.content.size() >= kPieceBytes) spill();
  });
  if (golden.folder) spill();
  return golden;
}

}  // namespace tracegold
