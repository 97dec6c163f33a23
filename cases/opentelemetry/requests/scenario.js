// One request whose fetches run at once, and a task that outlives it. The spans go to a file, not to a collector.
const fs = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const { ROOT_CONTEXT, SpanKind, trace } = require("@opentelemetry/api");
const { JsonTraceSerializer, ProtobufTraceSerializer } = require("@opentelemetry/otlp-transformer");
const { resourceFromAttributes } = require("@opentelemetry/resources");
const { BasicTracerProvider, SimpleSpanProcessor } = require("@opentelemetry/sdk-trace-base");

// As the collector's file exporter writes: JSON with one export to a line, and protobuf with a length before each.
const exporter = {
  export(spans, done) {
    fs.appendFileSync("spans.jsonl", Buffer.from(JsonTraceSerializer.serializeRequest(spans)).toString() + "\n");
    const request = ProtobufTraceSerializer.serializeRequest(spans);
    const length = Buffer.alloc(4);
    length.writeUInt32BE(request.length);
    fs.appendFileSync("spans.binpb", Buffer.concat([length, request]));
    done({ code: 0 });
  },
  async shutdown() {},
};
const provider = new BasicTracerProvider({
  resource: resourceFromAttributes({ "service.name": "shop" }),
  spanProcessors: [new SimpleSpanProcessor(exporter)],
});
const tracer = provider.getTracer("scenario");

async function nap(name, options, parent) {
  const span = tracer.startSpan(name, options, trace.setSpan(ROOT_CONTEXT, parent));
  // A timer may fire early, as it counts from the start of the event loop's turn.
  for (const until = performance.now() + 20; performance.now() < until; ) await sleep(5);
  span.addEvent("woke");
  span.end();
  return span;
}

async function main() {
  const request = tracer.startSpan("request", { kind: SpanKind.SERVER });
  const fetches = await Promise.all([0, 1, 2].map((shard) => nap("fetch", { attributes: { shard } }, request)));
  const cleaning = nap("clean up", { links: [{ context: fetches[0].spanContext() }] }, request);
  request.end();
  await cleaning;
  await provider.shutdown();
}

main();
