"""What can be shown, as plain data. Nothing here knows of models or metrics."""

from cart.scene.parts import Axis, Chip, Drag, Mark, Panel, Plot, Readout, Scene, Shading, Voters

__all__ = ["Axis", "Chip", "Drag", "Mark", "Panel", "Plot", "Readout", "Scene", "Shading", "Voters"]
