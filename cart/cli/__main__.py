"""`python -m cart.cli` is the cart-lab command."""

import sys

from . import main

if __name__ == "__main__":  # a worker process may import this too
    sys.exit(main())
