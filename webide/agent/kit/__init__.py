"""The page kit: a stylesheet, layouts and widgets that a small model may build a long page from."""
