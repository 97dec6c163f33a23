// Stacks of 2, 25 and 300 frames.
class Program {
  static void shallow_end() {
    try (Call call = new Call("shallow_end")) {
      while (call.needs(800)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void middle_end() {
    try (Call call = new Call("middle_end")) {
      while (call.needs(900)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void deep_end() {
    try (Call call = new Call("deep_end")) {
      while (call.needs(900)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void step_down(int depth) {
    try (Call call = new Call("step_down")) {
      if (depth > 0) step_down(depth - 1);
      else middle_end();
    }
  }

  static void plunge(int depth) {
    try (Call call = new Call("plunge")) {
      if (depth > 0) plunge(depth - 1);
      else deep_end();
    }
  }

  static void shallow_start() {
    try (Call call = new Call("shallow_start")) {
      shallow_end();
    }
  }

  static void middle_start() {
    try (Call call = new Call("middle_start")) {
      step_down(22);
    }
  }

  static void deep_start() {
    try (Call call = new Call("deep_start")) {
      plunge(297);
    }
  }

  public static void main(String[] arguments) throws Exception {
    shallow_start();
    middle_start();
    deep_start();
    Call.writeTruth();
  }
}

// truth.java: examine puts that file here
