"""Runs fixtures through the product with a real model, and judges what came of them."""
