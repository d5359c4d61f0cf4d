"""Find the code and text that some words are about, by their form and without a model."""
