// Spans with ids and no threads, as OpenTelemetry, Jaeger and Zipkin record them.
#include "input/dialects/describe.hpp"
#include "input/dialects/guess/json_guess.hpp"

namespace tracegold::dialect::spans {
namespace {

Confidence recognise(const Profile& profile) { return certain_if(is_trace(profile) && profile.trace->ids); }

void describe(Profile& profile) {
  profile.roles.trace.spans_from = SpansFrom::anywhere;
  profile.roles.trace.subject = kUnknownSubject;
  // Of OpenTelemetry's semantic conventions, those that the system or chance picks.
  vary_keys(profile, kVarying,
            {"thread.id", "process.pid", "client.port", "net.sock.peer.port", "net.peer.port", "network.peer.port",
             "messaging.message.id", "exception.stacktrace"});
  guess_varying_keys(profile);
  vary_keys(profile, kRenumbered,
            {"traceId", "spanId", "parentSpanId", "trace_id", "span_id", "traceID", "spanID", "parent_span_id"});
  if (profile.document->format != "zipkin") return;
  vary_keys(profile, kRenumbered, {"id", "parentId"});
  // A span may rightly lack its duration, as a one-way message does.
  profile.roles.trace.async_tracks.assign(profile.roles.trace.async_tracks.size(), true);
}

}  // namespace

Dialect entry() { return {.name = "spans", .recognise = recognise, .describe = describe}; }

}  // namespace tracegold::dialect::spans
