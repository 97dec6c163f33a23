// truth.*: an output contradicts what the scenario says that it did. Only what an output claims is compared.
#pragma once

#include <span>

#include "base/findings/report.hpp"
#include "model/profile.hpp"
#include "model/truth.hpp"

namespace tracegold {

struct TruthVerdict {
  Findings findings;
  std::map<std::string, TruthFit> fits;  // by file, for the outputs that were compared
};

// `all_were_read` is false where an output that could not be read may have what these lack.
TruthVerdict check_truth(const Truth& truth, const TruthSettings& settings, std::span<const Profile* const> outputs,
                         bool all_were_read);

}  // namespace tracegold
