// An exception that unwinds several frames, with work before, during and after.
class Program {
  static void thrower() {
    try (Call call = new Call("thrower")) {
      while (call.needs(330)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
      throw new IllegalStateException();
    }
  }

  static void cleanup() {
    try (Call call = new Call("cleanup")) {
      while (call.needs(300)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void recover() {
    try (Call call = new Call("recover")) {
      while (call.needs(300)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void afterwards() {
    try (Call call = new Call("afterwards")) {
      while (call.needs(700)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void passing() {
    try (Call call = new Call("passing")) {
      thrower();
    }
  }

  static void guarding() {
    try (Call call = new Call("guarding")) {
      try {
        passing();
      } finally {
        cleanup();
      }
    }
  }

  static void workload() {
    try (Call call = new Call("workload")) {
      for (int i = 0; i < 2; i++) {
        try {
          guarding();
        } catch (IllegalStateException expected) {
          recover();
        }
      }
      afterwards();
    }
  }

  public static void main(String[] arguments) throws Exception {
    workload();
    Call.writeTruth();
  }
}

// truth.java: examine puts that file here
