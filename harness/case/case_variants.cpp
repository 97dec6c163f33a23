#include "case/case_variants.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "case/case_field.hpp"
#include "suite/variant.hpp"

namespace tracegold {
namespace {

void apply_patch(Value& target, const Value& patch, const std::string& path) {
  for (const Value& change : patch.items) {
    Value* present = find(target, change.key);
    if (change.kind == Kind::null) {
      if (std::erase_if(target.items, [&](const Value& item) { return item.key == change.key; }) == 0)
        CaseField(change, child_path(path, change.key))
            .fail(fmt::format("null removes a key, but the case has no {} here.", in_quotes(change.key)));
    } else if (present == nullptr) {
      target.items.push_back(change);
    } else if (present->kind == Kind::object && change.kind == Kind::object) {
      apply_patch(*present, change, child_path(path, change.key));
    } else {
      *present = change;
    }
  }
}

}  // namespace

std::map<std::string, Value> cases_of_variants(const Value& json) {
  std::map<std::string, Value> cases;
  for (const CaseField& variant : CaseField(json, "").members_of("variants")) {
    if (!is_variant_name(variant.key())) variant.fail(std::string(kVariantNameRule));
    for (const CaseField& change : variant.members()) {
      if (change.key() == "variants") change.fail("A variant has no variants of its own.");
    }
    apply_patch(cases[variant.key()] = json, member(member(json, "variants"), variant.key()),
                child_path("/variants", variant.key()));
  }
  return cases;
}

}  // namespace tracegold
