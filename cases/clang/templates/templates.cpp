template <int N>
struct Fibonacci {
  static constexpr int kValue = Fibonacci<N - 1>::kValue + Fibonacci<N - 2>::kValue;
};

template <>
struct Fibonacci<1> {
  static constexpr int kValue = 1;
};

template <>
struct Fibonacci<0> {
  static constexpr int kValue = 0;
};

int fifth() { return Fibonacci<5>::kValue; }
