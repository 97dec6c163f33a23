// The packets of a Perfetto trace as records, for exact goldens. They are spelled as trace events, so that one selector
// serves both formats, and every field that has no name there is kept by its number.
#pragma once

#include <memory>

#include "input/formats/perfetto/perfetto_decoder.hpp"
#include "model/document.hpp"

namespace tracegold::perfetto {

constexpr const char* kRecordsPath = "/traceEvents";

// Gives the record of the packet that was decoded last.
void send_record(const Decoder& decoder, const EventSink& sink);

// They are decoded again whenever they are asked for.
Records records_of(const Source& source, const std::shared_ptr<const Survey>& survey);

}  // namespace tracegold::perfetto
