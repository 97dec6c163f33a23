// XProf's op profile: trees of operations, each with a twin whose key ends in ExcludeIdle.
// Children may add up to less than their parent, because lists are cut and some operations are skipped.

#include "input/dialects/describe.hpp"
#include "input/json/json_tables.hpp"

namespace tracegold::dialect::xprof_op_profile {
namespace {

constexpr std::string_view kWithoutIdle = "ExcludeIdle";

bool is_tree(const Value& value) { return value.key.starts_with("by") && find(value, "name") != nullptr; }

// Files from before 2023 have a fraction where later ones have picoseconds.
struct TimeKey {
  std::string name;
  Unit unit;
};

void describe_level(Profile& profile, const Value& parent, const std::string& path, const TimeKey& key,
                    const View& of_tree) {
  const std::vector<JsonRecord> children = records_in(member(parent, "children"), path + "/children");
  if (children.empty()) return;
  add_table(profile, table_of_records(children));
  DescribedTable& table = profile.roles.tables.back();
  table.exact = true;
  for (Column& column : table.columns) {
    column.varies = column.header.starts_with("metrics.") && column.header != "metrics.occurrences";
    if (column.header == "metrics.avgTimePs") set_quantity(column, Quantity::call_time, Unit::ps);
    if (column.header == "metrics.occurrences") set_quantity(column, Quantity::count);
  }
  View view = make_view(profile, profile.roles.tables.size() - 1,
                        {{Role::name, "name"}, {Role::self_time, "metrics." + key.name, key.unit}});
  view.title = of_tree.title;
  view.idle = of_tree.idle;
  view.subject = of_tree.subject;
  view.subject_with_idle = of_tree.subject_with_idle;
  view.total = json_figure(member(member(parent, "metrics"), key.name), key.unit, path + "/metrics/" + key.name);
  profile.roles.views.push_back(std::move(view));
  // Only the root's time is the total of the whole profile.
  for (const JsonRecord& child : children)
    describe_level(profile, *child.value, child.path.str(), key, {.title = of_tree.title, .idle = of_tree.idle});
}

void describe(Profile& profile) {
  for (const Value& tree : profile.document->tree->items) {
    if (!is_tree(tree)) continue;
    const bool raw = find(member(tree, "metrics"), "rawTime") != nullptr;
    View of_tree{.title = tree.key.str(),
                 .idle = tree.key.view().ends_with(kWithoutIdle) ? Idle::excluded : Idle::included};
    if (raw)
      of_tree.subject =
          of_tree.idle == Idle::excluded ? "XProf device operations" : "XProf device operations with idle time";
    if (raw && of_tree.idle == Idle::excluded) of_tree.subject_with_idle = "XProf device operations with idle time";
    describe_level(profile, tree, child_path("", tree.key),
                   raw ? TimeKey{"rawTime", Unit::ps} : TimeKey{"time", Unit::none}, of_tree);
  }
  vary_keys(profile, kVarying,
            {"rawTime", "time", "flops", "avgTimePs", "bandwidthUtils", "memoryBandwidth", "uncappedFlops"});
}

Confidence recognise(const Profile& profile) {
  return likely_if(has_key(profile, "byCategory") || has_key(profile, "byProgram") || has_key(profile, "byProvenance"));
}

}  // namespace

Dialect entry() { return {"xprof-op-profile", recognise, describe}; }

}  // namespace tracegold::dialect::xprof_op_profile
