// Names beyond ASCII and beyond 16 bits. They are escaped, so that any locale can compile this.
class Program {
  static void ordinary() {
    try (Call call = new Call("ordinary")) {
      while (call.needs(700)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void umlaut_gr\u00f6\u00dfe() {
    try (Call call = new Call("umlaut_gr\u00f6\u00dfe")) {
      while (call.needs(700)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void kanji_\u51fd\u6570() {
    try (Call call = new Call("kanji_\u51fd\u6570")) {
      while (call.needs(700)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void astral_\ud842\udfb7() {
    try (Call call = new Call("astral_\ud842\udfb7")) {
      while (call.needs(700)) for (int i = 0; i < Call.ROUND; i++) Call.sink += i;
    }
  }

  static void workload() {
    try (Call call = new Call("workload")) {
      ordinary();
      umlaut_gr\u00f6\u00dfe();
      kanji_\u51fd\u6570();
      astral_\ud842\udfb7();
    }
  }

  public static void main(String[] arguments) throws Exception {
    workload();
    Call.writeTruth();
  }
}

// truth.java: examine puts that file here
