"""The maths, in NumPy. Rows throughout: `x` is `(tokens, d)`."""
