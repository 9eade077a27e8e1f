/** With the macros of the standard headers and of compilers that are written in lower case. */
export const KEYWORDS = `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return
  co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do double
  dynamic_cast else enum explicit export extern false final float for friend goto if import inline int long module mutable
  namespace new noexcept not not_eq nullptr operator or or_eq override private protected public register reinterpret_cast
  requires return short signed sizeof static static_assert static_cast struct switch template this thread_local throw true
  try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor xor_eq std main
  _ NULL EOF I errno stdin stdout stderr unix linux typeof assert`;

/** A library calls functions of these names on a program's types, or has functions that the program's would overload. */
export const LIBRARY_NAMES = `begin end cbegin cend rbegin rend size max_size empty data get swap iter_swap iter_move front back
  push_back push_front pop_back pop_front emplace_back insert erase clear lock unlock try_lock lock_shared unlock_shared
  allocate deallocate construct destroy what now format parse generate seed make_error_code make_error_condition
  await_ready await_suspend await_resume get_return_object initial_suspend final_suspend return_void return_value
  yield_value unhandled_exception hash_value to_json from_json serialize PrintTo AbslHashValue AbslStringify
  SetUpTestSuite TearDownTestSuite abs fabs div min max minmax clamp gcd lcm pow sqrt cbrt exp log sin cos tan atan floor
  ceil round hypot isnan isinf tolower toupper isdigit isalpha isspace count find search copy move fill remove rename
  replace reverse rotate sort merge partition unique equal transform accumulate distance advance next prev lower_bound
  upper_bound binary_search to_string getline print read write open close time apply visit acos asin atan2 sinh cosh tanh acosh asinh
  atanh exp2 expm1 log2 log10 log1p erf erfc lgamma tgamma trunc fmod remainder fma fmin fmax copysign signbit isfinite
  frexp ldexp modf lerp midpoint norm real imag conj arg`;
