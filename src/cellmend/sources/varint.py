"""Unsigned integers of seven bits to a byte, the lowest first (LEB128), as Thrift and .xlsb files store them."""

MAX_BYTES = 10


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    """The number that starts `at` a place, and the place after it."""
    number = 0
    for size in range(MAX_BYTES):
        number |= (data[at + size] & 0x7F) << 7 * size
        if data[at + size] < 0x80:
            return number, at + size + 1
    raise ValueError("a number has no end")


def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)
