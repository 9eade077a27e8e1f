import { describeLanguage } from "../language-suite.js";

describeLanguage("cpp", {
  fixtures: {
    "features.cpp": [
      "int plain(const char* format, ...) bodiless",
      "class Stack: constructor Stack() bodiless",
      "class Stack: explicit constructor Stack(std::size_t size, const T& fill) blank",
      "class Stack: constructor Stack(const Stack&) bodiless",
      "class Stack: virtual constructor ~Stack() bodiless",
      "class Stack: virtual const void draw(Canvas*) bodiless",
      "class Stack: @nodiscard static constexpr noexcept int limit()",
      "class Stack: const override const T& operator[](std::size_t at)",
      "class Stack: final bool operator()(T&& moved) bodiless",
      "class Stack: explicit const bool operator()",
      "class Stack: const const char* operator() bodiless",
      "class Stack: void emplace(Args&&... args)",
      "class Stack: friend void swap(Stack& a, Stack& b)",
      "class Stack: void push(T item) bodiless",
      "struct Node: Node* next()",
      "type Stack<T, N>: void push(T item)",
      "namespace outer::inner: inline std::map<int, std::vector<char*>> grouped(int(&)[3] grid, void(Widget::*)(int) member)",
      "type Widget: constructor Widget(int size)",
      "type Widget: constructor ~Widget() blank",
      "type Widget: Widget& operator=(const Widget& other)",
      "type Widget: const int operator()",
      "type a::b::Widget: unsigned long long count()",
      "void* operator new(std::size_t size) bodiless",
      "int convert(const char* text)",
      "std::pair<int, int> trailing(int a)",
      "union Value: int get()",
      "namespace: @deprecated @cold void hidden()",
      "struct Local: void run() blank",
    ],
  },
  masks: [
    ["int A::f(int n) { return f(n) + this->f(n) + (*this).f(n) + ::f(n); }", 5, 5],
    ["template <int N> int f() { return f<N - 1>() + this->f<0>() + this->template f<1>(); }", 4, 4],
    ["void f() { other.f(); other->f(); std::f(); a::b::f(); g(this).f(); int f = 0; }", 1, 7],
  ],
  leaves: [
    [
      'std::vector<T> f() { for (auto x : p->all) g(x < 1 ? R"(a b)" : 0); }',
      'std vector T f for auto x p -> all g x < 1 ? R"(a b)" : 0',
    ],
    ["class A : B { public: A() : b(1) {} };", "class A B public A b 1"],
  ],
  broken: ["class A { void f() { }", "int f() { g(1; }", "int f() { x = a + ; }", "int f() { } /* open"],
});
