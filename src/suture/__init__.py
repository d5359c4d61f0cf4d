"""Makes a small local model a dependable code editor."""
