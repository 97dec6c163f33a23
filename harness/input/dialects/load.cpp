#include "input/dialects/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "input/dialects/describe.hpp"
#include "input/dialects/guess/header_guess.hpp"
#include "input/dialects/guess/json_guess.hpp"
#include "input/proto/protobuf.hpp"

namespace tracegold {
namespace {

// With tables and figures that have no meaning yet.
Profile undescribed(std::shared_ptr<const Document> document) {
  Profile profile{.document = std::move(document)};
  if (profile.document->trace) profile.trace = {profile.document, &*profile.document->trace};
  for (const Table& table : profile.document->text.tables)
    profile.roles.tables.emplace_back(std::shared_ptr<const Table>(profile.document, &table));
  return profile;
}

StackRoles blank_stack_roles(const CallGraph& graph) {
  StackRoles roles;
  for (const CallGraph::Function& function : graph.functions) roles.names.push_back(function.name);
  for (const CallGraph::Measure& measure : graph.measures) roles.measures.push_back(measure.kind);
  return roles;
}

const Dialect& recognise(const Profile& profile) {
  const Dialect* best = &dialects().back();
  Confidence most = Confidence::none;
  for (const Dialect& dialect : dialects()) {
    const Confidence confidence = dialect.recognise(profile);
    if (confidence > most) best = &dialect;
    most = std::max(most, confidence);
    if (most == Confidence::certain) break;
  }
  return *best;
}

const Dialect& choose_dialect(const Profile& profile, const std::string& wanted) {
  if (wanted.empty()) return recognise(profile);
  const Dialect& named = dialect_named(wanted);
  if (!(named.can_describe != nullptr ? named.can_describe(profile) : named.recognise(profile) != Confidence::none)) {
    throw Stop(Rule::file_dialect, {},
               fmt::format("The output cannot be read as {}; it looks like {}.", wanted, recognise(profile).name));
  }
  return named;
}

// These hold under every dialect, since other profilers copy them, or take in the events of the one that began them.
void apply_conventions(Profile& profile) {
  profile.roles.pseudo_ops = {"IDLE"};              // TensorFlow's
  profile.roles.shape.numbered_tracks = "stream ";  // Kineto's, and so is the next
  if (const std::optional<Value>& tree = profile.document->tree)
    profile.roles.rank = member(member(*tree, "distributedInfo"), "rank").text.str();
}

// A sentinel among an event's arguments is judged as one in a table would be.
void add_measured_arguments(Profile& profile) {
  std::map<std::string_view, std::vector<const Oddity*>> by_key;
  for (const Oddity& oddity : profile.trace->oddities) {
    if (oddity.field == Oddity::Field::argument && !is_non_finite(oddity.text)) by_key[oddity.key].push_back(&oddity);
  }
  for (const auto& entry : by_key) {
    const std::string key(entry.first);
    std::vector<Cell> cells;
    for (const Oddity* oddity : entry.second) cells.push_back(make_cell(oddity->text));
    const Meaning meaning = meaning_of(guess_cells(key, cells));
    // A bare "max" or "count" there is as likely to be the argument of an operator.
    if (meaning.unit == Unit::none && meaning.quantity != Quantity::ratio) continue;
    for (size_t i = 0; i < cells.size(); ++i)
      profile.roles.figures.push_back(
          {{key, std::move(cells[i]), place_of(*profile.trace, *entry.second[i])}, meaning});
  }
}

bool speaks_of_rows(const Declaration& declaration) {
  return declaration.expects_rows || !declaration.tables.empty() || !declaration.kept.empty();
}

// A case can mean a file of stacks or spans as the text or JSON that it is. It says so, or it speaks of rows and keys,
// which stacks do not have. Spans keep theirs beside the trace.
bool is_meant_as_plain(const Document& document, const Declaration& declaration) {
  if (!may_be_plain(document)) return false;
  if (!declaration.dialect.empty()) return declaration.dialect == "plain";
  return document.calls && speaks_of_rows(declaration);
}

}  // namespace

bool may_be_plain(const Document& document) {
  const auto format = std::ranges::find(formats(), document.format, &Format::name);
  return format != formats().end() && format->may_be_plain;
}

ReadOptions read_options(const Declaration& declaration, const Needs& needs) {
  ReadOptions options{
      .plain = needs.plain, .records = needs.records, .unit = declaration.unit, .decimal = declaration.decimal};
  for (const DeclaredTable& table : declaration.tables) {
    if (table.lines) options.row_patterns.push_back(*table.lines);
  }
  options.spares_bulk =
      needs.only_typed && !needs.plain && declaration.dialect != "plain" && !speaks_of_rows(declaration);
  std::set<std::string> keys;
  for (const Dialect& dialect : dialects()) {
    options.layouts.insert(options.layouts.end(), dialect.layouts.begin(), dialect.layouts.end());
    keys.insert(dialect.argument_keys.begin(), dialect.argument_keys.end());
  }
  if (!needs.all_arguments) options.only_arguments.emplace(keys.begin(), keys.end());
  return options;
}

Profile describe_document(std::shared_ptr<const Document> document, const Declaration& declaration) {
  Profile profile = undescribed(std::move(document));
  if (is_meant_as_plain(*profile.document, declaration)) profile.trace.reset();
  const bool cuts_rows =
      std::ranges::any_of(declaration.tables, [](const DeclaredTable& table) { return table.lines.has_value(); });
  const Dialect& dialect =
      choose_dialect(profile, cuts_rows && declaration.dialect.empty() ? "plain" : declaration.dialect);
  Roles& roles = profile.roles;
  roles.dialect = dialect.name;
  roles.knows = dialect.knows;
  roles.shape.tidy = dialect.tidy;
  apply_conventions(profile);
  if (profile.trace) roles.trace = blank_roles(*profile.trace);
  if (profile.document->calls) roles.stacks = blank_stack_roles(*profile.document->calls);
  for (DescribedTable& table : roles.tables) guess_quantities(table);
  for (const Figure& figure : profile.document->figures) roles.figures.push_back(guess_figure(figure));
  dialect.describe(profile);
  if (profile.trace && profile.trace->ids && speaks_of_rows(declaration)) guess_json_tables(profile);
  if (profile.trace) add_measured_arguments(profile);
  if (profile.document->binary) vary_keys(profile, kVarying, {kOtherFields});  // nothing says that they do not
  apply_declaration(declaration, profile);
  return profile;
}

Profile load_profile(const Source& source, const Declaration& declaration, const Needs& needs) {
  ReadOptions options = read_options(declaration, needs);
  Document document = read_document(source, options);
  std::shared_ptr<const Profile> as_stacks;
  // A reader of stacks makes no rows, so the plain file has to be read anew.
  if (document.calls && is_meant_as_plain(document, declaration)) {
    options.plain = true;
    auto stacks = std::make_shared<const Document>(std::exchange(document, read_document(source, options)));
    if (declaration.dialect.empty()) {
      Profile described = describe_document(std::move(stacks), {});
      described.file = source.name;
      as_stacks = std::make_shared<const Profile>(std::move(described));
    }
  }
  Profile profile = describe_document(std::make_shared<const Document>(std::move(document)), declaration);
  profile.as_stacks = std::move(as_stacks);
  profile.file = source.name;
  return profile;
}

void tidy_text(Document& document) {
  if (document.text.lines.empty()) return;
  const std::shared_ptr<const Document> borrowed(std::shared_ptr<void>(), &document);
  if (const auto tidy = recognise(undescribed(borrowed)).tidy) tidy(document.text.lines);
}

}  // namespace tracegold
