#include "report/redaction.hpp"

namespace tracegold {
namespace {

using Texts = std::vector<std::string*>;

void gather(std::monostate& /*none*/, Texts& /*texts*/) {}

void gather(Timeline& timeline, Texts& texts) {
  for (Timeline::Mark& mark : timeline.marks) texts.insert(texts.end(), {&mark.track, &mark.name, &mark.process});
}

void gather(ShareChart& chart, Texts& texts) {
  for (ShareChart::Bar& bar : chart.bars) texts.push_back(&bar.name);
}

void gather(SideBySide& record, Texts& texts) {
  for (SideBySide::Field& field : record.fields)
    texts.insert(texts.end(), {&field.name, &field.expected, &field.actual});
}

void gather(FlameGraph& graph, Texts& texts) {
  for (FlameGraph::Frame& frame : graph.frames) texts.push_back(&frame.name);
}

}  // namespace

void redact(Result& result, const std::vector<Rewrite>& rewrites) {
  Texts texts{&result.skip_reason, &result.rerun, &result.accept, &result.headline};
  for (std::string& command : result.on_artifact) texts.push_back(&command);
  for (std::string& note : result.notes) texts.push_back(&note);
  for (ConditionResult& condition : result.conditions) texts.push_back(&condition.struck);
  for (Inspection& inspection : result.inspections) {
    for (std::string& assumption : inspection.assumptions) texts.push_back(&assumption);
  }
  for (Finding& finding : result.findings) {
    texts.insert(texts.end(), {&finding.message, &finding.place.path, &finding.key});
    for (std::string& line : finding.more) texts.push_back(&line);
    for (EventContext& context : finding.contexts) {
      texts.insert(texts.end(), {&context.event, &context.track, &context.previous, &context.next});
      for (std::string& span : context.inside) texts.push_back(&span);
    }
    if (finding.expected) texts.push_back(&*finding.expected);
    if (finding.actual) texts.push_back(&*finding.actual);
    std::visit([&](auto& picture) { gather(picture, texts); }, finding.picture);
  }
  for (std::string* text : texts) {
    if (may_rewrite(rewrites, *text)) *text = rewritten(rewrites, *text);
  }
}

}  // namespace tracegold
