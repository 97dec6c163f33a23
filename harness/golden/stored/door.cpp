#include "golden/stored/door.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"
#include "input/formats/format.hpp"
#include "input/io/pieces.hpp"
#include "input/table/text_golden.hpp"
#include "model/golden_header.hpp"

namespace tracegold {
namespace {

constexpr unsigned kFormat = 4;
constexpr std::string_view kFormatKey = "tracegold";
constexpr std::string_view kOwnerKey = "tracegold owner";

struct WrittenStamp {
  unsigned format = 0;
  bool of_test = false;
};

std::optional<WrittenStamp> read_stamp(std::string_view head) {
  static const Pattern in_text(R"(^\x{FEFF}?\s*# tracegold \w+ (\d{1,9})(\s*\n# owner: test|))");
  static const Pattern in_json(R"(^\x{FEFF}?[\s\[]*\{\s*"tracegold": (\d{1,9})\b(,\s*"tracegold owner": "test"|))");
  const auto parts = (find_golden_header(head) ? in_text : in_json).groups(head);
  if (!parts) return std::nullopt;
  return WrittenStamp{static_cast<unsigned>(std::stoul(std::string((*parts)[0]))), !(*parts)[1].empty()};
}

// JSON has no room for a header, so its first object takes the stamp, unless the output has that key itself.
bool has_room_for_stamp(const ExactForm& form) {
  const Value* object = first_object(form);
  return object != nullptr && find(*object, kFormatKey) == nullptr;
}

// `start` is laid out as JSON, and has at least the first object's brace and what follows it.
std::string with_stamp(std::string start, Owner owner) {
  const size_t inside = start.find('{') + 1;
  const std::string gap = start.substr(inside, start.find_first_not_of(" \n", inside) - inside);
  std::string stamp = fmt::format("{}\"{}\": {}", gap, kFormatKey, kFormat);
  if (owner == Owner::a_test) stamp += fmt::format(R"(,{}"{}": "test")", gap.empty() ? " " : gap, kOwnerKey);
  if (start[inside] != '}') stamp += gap.empty() ? ", " : ",";
  return start.insert(inside, stamp);
}

// JSON without a stamp is the same in all formats, unless it stands for a binary output.
unsigned format_of(const Source& golden, std::string_view head, const Form& like) {
  const bool may_be_stamped = !like.exact.tree || has_room_for_stamp(like.exact) || find_golden_header(head);
  if (!may_be_stamped) return kFormat;
  if (const auto stamp = read_stamp(head)) return stamp->format;
  // A formatter may have sorted its keys.
  if (count_occurrences(golden, fmt::format("\"{}\":", kFormatKey)) > 0) return kFormat;
  return like.binary ? 1 : 3;
}

QueryResult read_query_result(const Source& golden, const GoldenHeader& header, const Leeway& leeway) {
  QueryResult result;
  const std::string text = read_all(golden);
  std::uint32_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    refuse_conflict_marker(line, ++number);
    if (number > header.line && !trim(line).empty())
      result.rows.push_back({rewritten(leeway.rewrites, trim(line)), number});
  }
  return result;
}

Source without_stamp(const Source& golden, std::string_view head) {
  static const Pattern stamp(R"(^[^{]*\{(\s*"tracegold": \d+(?:,\s*"tracegold owner": "test")?,?))");
  if (find_golden_header(head) || !read_stamp(head)) return golden;
  std::string text = read_all(golden);
  stamp.replace(text, "");
  return memory_source(std::move(text), golden.name, golden.limits);
}

Form read_stored_form(const Source& golden, std::string_view head, const Form& like, const Output& output) {
  const auto header = find_golden_header(head);
  if (like.result) {
    if (!header)
      throw Stop(Rule::golden_unreadable, {"", 1},
                 "This golden has lost its first line. Restore it, or regenerate it.");
    return {.result = read_query_result(golden, *header, output.leeway)};
  }
  if (!like.shape) {
    const bool is_stamped = !like.exact.tree || has_room_for_stamp(like.exact);
    return read_exact_form(
        golden, output,
        is_stamped ? std::vector{std::string(kFormatKey), std::string(kOwnerKey)} : std::vector<std::string>{});
  }
  if (!header || header->kind != HeaderKind::shape)
    return read_form(without_stamp(golden, head), output);  // an exact golden, or a copy of an output
  // As for an exact golden, a path or secret of this machine that it has in the clear counts by its name.
  Form form{.shape = with_rewrites(read_shape(read_all(golden), golden.limits.depth + 2), output.leeway.rewrites)};
  form.remarks = take_remarks(*form.shape);
  if (form.shape->roots.size() > 1 && has_shares(*form.shape)) {
    (form.rows = form.shape)->roots.pop_back();
    form.shape->roots = {form.shape->roots.back()};
  }
  return form;
}

}  // namespace

std::optional<Stamp> stamp_of(const Source& file) {
  const std::string head = head_of(file);
  const auto stamp = read_stamp(head);
  if (!stamp) return std::nullopt;
  const auto header = find_golden_header(head);
  const Owner owner = stamp->of_test ? Owner::a_test : Owner::a_case;
  return Stamp{stamp->format < kFormat ? Owner::unknown : owner, header && header->kind == HeaderKind::shape,
               stamp->format > kFormat};
}

std::optional<Stamp> stamp_at(const std::filesystem::path& path, const Limits& limits) {
  std::optional<Stamp> stamp;
  Findings unreadable;
  if (std::error_code absent; std::filesystem::is_regular_file(std::filesystem::symlink_status(path, absent)))
    attempt(unreadable, "", [&] { stamp = stamp_of(open_source(path, "", limits)); });
  return stamp;
}

void stream_golden(const Form& form, Owner owner, const std::function<void(std::string_view)>& put) {
  if (form.exact.tree) {
    bool lacks_stamp = (form.binary || owner != Owner::unknown) && has_room_for_stamp(form.exact);
    return stream_exact_tree(form.exact, [&](std::string_view piece) {
      if (!lacks_stamp || !contains(piece, "{")) return put(piece);
      lacks_stamp = false;
      put(with_stamp(std::string(piece), owner));
    });
  }
  put(fmt::format("# tracegold {} {}\n{}", form.shape ? "shape" : "text", kFormat,
                  owner == Owner::a_test ? "# owner: test\n" : ""));
  if (form.rows && form.holds_rows) put(write_shape(*form.rows));
  if (!form.result)
    return put(form.shape ? write_shape(*form.shape) + write_remarks(form.remarks)
                          : write_text_golden(form.exact.text));
  for (const ResultRow& row : form.result->rows) put(row.text + "\n");
}

std::string write_form(const Form& form, Owner owner) {
  if (form.exact.event_bytes > form.limits.document_bytes) refuse(form.limits, &Limits::document_bytes, {});
  std::string text;
  stream_golden(form, owner, [&](std::string_view piece) { text += piece; });
  return text;
}

StoredGolden open_golden(Source golden, const Form& like, const Output& output) {
  const std::string head = head_of(golden);
  std::uint32_t number = 0;
  for (const std::string_view line : split(head, '\n')) refuse_conflict_marker(line, ++number);
  const unsigned format = format_of(golden, head, like);
  if (format > kFormat)
    throw Stop(Rule::golden_unreadable, {"", 1}, "This golden is in a later format. Upgrade tracegold.");
  golden.name = like.exact.tree ? "golden.json" : "";  // so that a lone value such as null is JSON
  StoredGolden stored{read_stored_form(golden, head, like, output)};

  if (format == kFormat) return stored;
  stored.translation = &translation_from(format);
  if (stored.form.shape && has_shares(*stored.form.shape)) mark_as_without_self(*stored.form.shape);

  stored.held_as_plain =
      !like.more_than_plain.empty() && std::ranges::count(stored.translation->known_formats, like.more_than_plain) == 0;
  return stored;
}

std::optional<Form> as_held_by(const StoredGolden& golden, const std::optional<Source>& source, const Output& output) {
  // No earlier format held the source lines of stacks, even where a case asked for them.
  const bool lacks_lines = golden.translation != nullptr && output.stacks.lines;
  if (!source || !(golden.held_as_plain || lacks_lines)) return std::nullopt;
  Output held = output;
  held.stacks.lines = false;

  return read_form(*source, held, golden.held_as_plain);
}

Findings compare_with_stored(const StoredGolden& golden, const Form& actual, const Leeway& leeway) {
  Findings findings = compare_forms(golden.form, actual, leeway);
  if (golden.translation == nullptr || findings.empty()) return findings;
  Form expected = golden.form;
  Form held = actual;
  held.remarks = {};
  if (held.rows && !has_shares(*expected.shape)) held.shape = std::exchange(held.rows, std::nullopt);
  if (translate(*golden.translation, expected, held, leeway)) findings = compare_forms(expected, held, leeway);
  // Its samples are those of one run, which leaves most shares in some doubt.
  std::erase_if(findings, is_doubt_of_shares);
  if (!findings.empty() && is_difference(findings.back()))
    findings.back().message +=
        "\nThis golden is of an earlier format. If the output has not changed, that format held it in another way, and "
        "regenerating mends the golden.";
  return findings;
}

}  // namespace tracegold
