"""Reads a capable model's turn into calls, in whichever form it wrote them."""
