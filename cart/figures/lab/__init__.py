"""The lab: one figure with every control, on a known population or on someone's own table."""

from cart.figures.lab import figure

__all__ = ["figure"]
