"""`shirube doctor`. Every check only reads, and none depends on another having passed, unless it says so."""
