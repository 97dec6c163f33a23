// The accounts that an output gives: of its trace, of its tables and of its stacks.
#pragma once

#include <vector>

#include "model/account.hpp"
#include "model/profile.hpp"

namespace tracegold {

// Where an account came from decides which others it is set against, but not how.
struct OutputAccount : Account {
  const Profile* profile = nullptr;
  const View* view = nullptr;  // none for a trace or a call graph
};

using OutputAccounts = std::vector<OutputAccount>;

// One for each subject.
OutputAccounts accounts_of_operations(const Profile& profile);

// One for each measure. None for the difference of two profiles, whose viewers divide by a total of their own.
OutputAccounts accounts_of_functions(const Profile& profile);

// Those of its call graph, with inlined calls as part of their callers. None where it marks no call as inlined.
OutputAccounts accounts_without_inlined_calls(const Profile& profile);

}  // namespace tracegold
