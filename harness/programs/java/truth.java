/** Measures one call of a function, for truth.jsonl. */
final class Call implements AutoCloseable {
  // Between two looks at the clock. Scripted time passes only by looking.
  static final int ROUND = System.getenv("TRACEGOLD_CLOCKS") == null ? 300_000 : 0;
  static volatile long sink;

  private static final int BLOCK_BYTES = 100_000;
  private static final java.lang.management.ThreadMXBean THREADS = java.lang.management.ManagementFactory.getThreadMXBean();
  private static final java.util.List<byte[]> KEPT = new java.util.Vector<>();
  private static final java.util.List<Call> CALLS = new java.util.Vector<>();
  private static final ThreadLocal<Call> CURRENT = new ThreadLocal<>();

  private final String name;
  private final String thread;
  private final Call caller = CURRENT.get();
  private long wall = System.nanoTime();
  private long cpu = THREADS.getCurrentThreadCpuTime();
  private long asleep;
  private long bytes;

  Call(String name) { this(name, ""); }

  Call(String name, String thread) {
    this.name = name;
    this.thread = caller == null ? thread : caller.thread;
    CURRENT.set(this);
  }

  @Override
  public void close() {
    wall = System.nanoTime() - wall;
    cpu = THREADS.getCurrentThreadCpuTime() - cpu;
    CURRENT.set(caller);
    CALLS.add(this);
  }

  void keep(int blocks, int size) {
    for (int i = 0; i < blocks; i++) KEPT.add(new byte[size]);
    for (Call call = this; call != null; call = call.caller) call.bytes += (long) blocks * size;
  }

  /** Whether the call has used less CPU time than that. It also allocates, for the profilers of memory. */
  boolean needs(int milliseconds) {
    if (bytes == 0) keep(milliseconds / 5, BLOCK_BYTES);
    return THREADS.getCurrentThreadCpuTime() - cpu < milliseconds * 1_000_000L;
  }

  void sleep(long milliseconds) {
    long began = System.nanoTime();
    for (long left; (left = began + milliseconds * 1_000_000 - System.nanoTime()) > 0;)
      java.util.concurrent.locks.LockSupport.parkNanos(left);
    for (Call call = this; call != null; call = call.caller) call.asleep += System.nanoTime() - began;
  }

  static void writeTruth() throws java.io.IOException {
    StringBuilder text = new StringBuilder();
    for (Call call : CALLS) {
      java.util.Deque<String> callers = new java.util.ArrayDeque<>();
      for (Call above = call.caller; above != null; above = above.caller) callers.addFirst('"' + above.name + '"');
      text.append(String.format(java.util.Locale.ROOT,
          "{\"name\": \"%s\", \"thread\": \"%s\", \"callers\": %s, \"calls\": 1, "
              + "\"wall\": %.9f, \"cpu\": %.9f, \"asleep\": %.9f, \"bytes\": %d}\n",
          call.name, call.thread, callers, call.wall / 1e9, call.cpu / 1e9, call.asleep / 1e9, call.bytes));
    }
    java.nio.file.Files.writeString(java.nio.file.Path.of("truth.jsonl"), text);
  }
}
