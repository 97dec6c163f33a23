// The shape of JSON that is neither a trace nor a call graph: its tree, without the values that vary.
#include <algorithm>

#include "base/text/strings.hpp"
#include "golden/shape/shaping.hpp"
#include "model/tree/data_table.hpp"

namespace tracegold {
namespace {

bool holds_no_object(const Value& value) {
  return value.kind != Kind::object && std::ranges::all_of(value.items, holds_no_object);
}

class JsonShaper {
 public:
  JsonShaper(Shaper& shaper, bool any_order) : shaper_(shaper), shape_(shaper.shape), any_order_(any_order) {}

  // A record's scalars are its details. Records that have times are sorted, since they are often ranked by them.
  // Sets `has_times` if something varies in the value, other than in the records of a list.
  Shape::NodeId node_of(const Value& value, const std::string& name, bool& has_times) {
    const bool is_list = value.kind == Kind::array;
    Shape::Details details;
    Shape::Runs children;
    bool items_have_times = false;
    for (size_t i = 0; i < value.items.size(); ++i) {
      const Value& item = value.items[i];
      path_.push_back(step_to(value, i));
      const bool is_own =
          !is_list && !record_name(value).empty() && shaper_.varies_in(std::string(record_name(value)), path_.back());
      const bool varies = shaper_.varies(path_) || is_own;
      has_times = has_times || varies;
      const std::string item_name =
          shaper_.stable_text(is_list ? std::string(record_name(item)) : std::string(item.key));
      if ((!is_list && shaper_.is_ignored_key(item.key)) || shaper_.leaves_out(item_name)) {
        // It has no line.
      } else if (!varies && !holds_no_object(item)) {
        shape_.append(children, node_of(item, is_list ? name_in_list(item, item_name) : std::string(trim(item_name)),
                                        items_have_times));
      } else if (is_list) {
        shape_.append(children, shape_.add_node(shape_.add_head("-", {{"value", shaper_.stable_value(item, path_)}})));
      } else {
        details.emplace_back(item_name, is_own ? std::string(kVaries) : shaper_.stable_value(item, path_));
      }
      path_.pop_back();
    }
    has_times = has_times || (items_have_times && value.kind == Kind::object);
    if (value.kind == Kind::object || any_order_ || items_have_times) shape_.sort(children);
    std::ranges::sort(details);
    if (!is_container(value.kind)) details.emplace_back("value", shaper_.stable_value(value, path_));
    return shape_.add_node(shape_.add_head(name, details), children);
  }

 private:
  // "- add", or a bare dash where the field that names the record varies.
  std::string name_in_list(const Value& record, const std::string& name) {
    const bool name_varies = std::ranges::any_of(fields_of(record).items, [&](const Value& field) {
      return field.text == record_name(record) && shaper_.varies({std::string(field.key)});
    });
    return name_varies ? "-" : std::string(trim("- " + name));
  }

  Shaper& shaper_;
  Shape& shape_;
  bool any_order_;
  Path path_;
};

}  // namespace

void shape_json(Shaper& shaper, bool any_order) {
  Value tree = whole_tree(*shaper.profile.document);
  name_data_table_cells(tree);
  bool has_times = false;
  shaper.shape.roots = {{JsonShaper(shaper, any_order).node_of(tree, "json", has_times), 1}};
}

}  // namespace tracegold
