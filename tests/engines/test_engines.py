"""The main paths in WebKit and Firefox. Chromium takes these, and the rest, in tests/browser."""

from cart.figures import FIGURES, draw


def test_every_figure_is_live_and_equals_native_python(reader, address):
    reader.open(address)
    for name in FIGURES:
        reader.figure(name).matches(draw(name).numbers)
    reader.figure("threshold").fill("threshold", "0.05").live().matches(
        draw("threshold", threshold=0.05).numbers
    )
