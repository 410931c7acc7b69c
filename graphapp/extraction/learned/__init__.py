"""What the learned reader (`memory.reading`) finds, as draft assertions and as statements to remember."""
