"""What runs inside the sandbox, on the project's interpreter. It imports nothing of webide."""
