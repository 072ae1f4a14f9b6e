"""What makes `grow` quick: each step serves all nodes of a level in a few NumPy calls."""
