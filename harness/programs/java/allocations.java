// Many small blocks, some of middle size, and a few large ones. All stay alive.
class Program {
  static void many_small() {
    try (Call call = new Call("many_small")) {
      call.keep(20_000, 2000);
    }
  }

  static void some_middle() {
    try (Call call = new Call("some_middle")) {
      call.keep(200, 100_000);
    }
  }

  static void few_large() {
    try (Call call = new Call("few_large")) {
      call.keep(12, 5_000_000);
    }
  }

  static void workload() {
    try (Call call = new Call("workload")) {
      many_small();
      some_middle();
      few_large();
    }
  }

  public static void main(String[] arguments) throws Exception {
    workload();
    Call.writeTruth();
  }
}

// truth.java: examine puts that file here
