"""The immutable values that the parts hand each other."""
