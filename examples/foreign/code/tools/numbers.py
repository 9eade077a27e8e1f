def greatest_divisor(first: int, second: int) -> int:
    return first if second == 0 else greatest_divisor(second, first % second)


def is_even(number: int) -> bool:
    return number % 2 == 0
