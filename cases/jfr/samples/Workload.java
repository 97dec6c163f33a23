import java.util.Random;

/** Spends three quarters of its time in heavy and one in light. */
public class Workload {
  static long heavy(long state, int steps) {
    for (int i = 0; i < steps; ++i) state = state * 31 + (state >>> 7);
    return state;
  }

  static long light(long state, int steps) {
    for (int i = 0; i < steps; ++i) state = state * 31 + (state >>> 7);
    return state;
  }

  public static void main(String[] arguments) {
    // Uneven slices cannot fall in step with the sampler, and a fixed amount of work gets its samples under any load.
    Random random = new Random();
    long state = 1;
    for (int round = 0; round < 400; ++round) {
      int steps = 20_000 + random.nextInt(40_000);
      state = light(heavy(state, 3 * steps), steps);
    }
  }
}
