"""Java through srcML."""
