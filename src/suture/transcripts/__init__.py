"""One event model, our transcript writer, and one reader a format."""
