// Two busy functions, a nap, and a brief function that only a tracer sees.
class Program {
  static void heavy() {
    try (Call call = new Call("heavy")) {
      while (call.needs(450)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void light() {
    try (Call call = new Call("light")) {
      call.keep(150, 100_000);
      while (call.needs(200)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void nap() {
    try (Call call = new Call("nap")) {
      call.sleep(1000);
    }
  }

  static void brief() {
    try (Call call = new Call("brief")) {
    }
  }

  static void workload() {
    try (Call call = new Call("workload")) {
      for (int i = 0; i < 3; i++) {
        heavy();
        light();
      }
      nap();
      for (int i = 0; i < 200; i++) brief();
    }
  }

  public static void main(String[] arguments) throws Exception {
    workload();
    Call.writeTruth();
  }
}

// truth.java: examine puts that file here
