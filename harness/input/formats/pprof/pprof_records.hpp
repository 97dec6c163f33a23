// The samples of a pprof profile as records, for exact goldens.
#pragma once

#include <memory>

#include "input/formats/pprof/pprof_tables.hpp"
#include "input/io/source.hpp"
#include "model/document.hpp"

namespace tracegold::format::pprof {

// They are read again whenever they are asked for.
Records records_of(const Source& source, const std::shared_ptr<PprofTables>& tables);

}  // namespace tracegold::format::pprof
