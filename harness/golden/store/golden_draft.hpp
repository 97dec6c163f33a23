// Makes the text of a golden without holding a large one in memory.
#pragma once

#include <string>

#include "golden/store/golden_store.hpp"
#include "golden/stored/door.hpp"

namespace tracegold {

// A large trace's goes to a scratch folder of its own, which lasts as long as the golden. Throws Stop.
Golden draft_golden(const Suite& suite, std::string name, const Form& form, Owner owner);

}  // namespace tracegold
