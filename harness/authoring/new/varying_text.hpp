// Expressions for "mask_text": the parts of names and lines that change from run to run.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "authoring/new/lesson.hpp"
#include "golden/form/leeway.hpp"
#include "golden/form/masker.hpp"

namespace tracegold {

// A few runs cannot show that the day or the hour varies, so learning starts with these.
// They apply in sorted order, which puts a whole date before the time in it.
std::set<std::string> date_expressions();

// An expression that matches both texts, with its group on the part in which they differ, if that part is a number,
// address or random name. Empty otherwise.
std::string expression_for_change(std::string_view first, std::string_view second);

void add_text_masks(Leeway& leeway, const std::set<std::string>& expressions);

// Adds "mask_text", without the expressions that matched nothing.
void add_applied_text_masks(Lesson& lesson, std::set<std::string> expressions, const std::vector<Unused>& unused);

}  // namespace tracegold
