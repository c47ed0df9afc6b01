"""The rules of Tien Len. Pure: no Django, clock, randomness or I/O."""
