// A thread that ends early, and two whose calls overlap.
class Program {
  static void fleeting() {
    try (Call call = new Call("fleeting", "first")) {
      while (call.needs(700)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void waiter() {
    try (Call call = new Call("waiter", "second")) {
      call.sleep(300);
    }
  }

  static void lasting() {
    try (Call call = new Call("lasting", "third")) {
      while (call.needs(1000)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void afterwards() {
    try (Call call = new Call("afterwards")) {
      while (call.needs(900)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  public static void main(String[] arguments) throws Exception {
    Thread[] workers = {new Thread(Program::fleeting), new Thread(Program::waiter), new Thread(Program::lasting)};
    workers[0].start();
    workers[0].join();
    workers[1].start();
    workers[2].start();
    for (Thread worker : workers) worker.join();
    afterwards();
    Call.writeTruth();
  }
}

// truth.java: examine puts that file here
