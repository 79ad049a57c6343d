"""Long tables: reading files, finding columns and pairing observed rows with simulated ones."""
