// A function that calls itself, and two that call each other.
class Program {
  static void at_the_bottom() {
    try (Call call = new Call("at_the_bottom")) {
      while (call.needs(130)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void on_the_way() {
    try (Call call = new Call("on_the_way")) {
      while (call.needs(270)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void branching(int depth) {
    try (Call call = new Call("branching")) {
      if (depth == 0) at_the_bottom();
      for (int i = 0; depth > 0 && i < 2; i++) branching(depth - 1);
    }
  }

  static void ping(int depth) {
    try (Call call = new Call("ping")) {
      pong(depth);
    }
  }

  static void pong(int depth) {
    try (Call call = new Call("pong")) {
      on_the_way();
      if (depth > 0) ping(depth - 1);
    }
  }

  static void afterwards() {
    try (Call call = new Call("afterwards")) {
      while (call.needs(700)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void workload() {
    try (Call call = new Call("workload")) {
      branching(3);
      ping(2);
      afterwards();
    }
  }

  public static void main(String[] arguments) throws Exception {
    workload();
    Call.writeTruth();
  }
}

// truth.java: examine puts that file here
