"""From a table to a decision, as the lab and `cart-lab decide` both show it. Start at `study`."""
