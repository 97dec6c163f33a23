// Work between short sleeps.
class Program {
  static void busy() {
    try (Call call = new Call("busy")) {
      while (call.needs(130)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void dozing() {
    try (Call call = new Call("dozing")) {
      call.sleep(100);
    }
  }

  static void afterwards() {
    try (Call call = new Call("afterwards")) {
      while (call.needs(700)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void workload() {
    try (Call call = new Call("workload")) {
      for (int i = 0; i < 10; i++) {
        busy();
        dozing();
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
