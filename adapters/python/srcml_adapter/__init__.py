"""Java, C, C++ and C# through srcML."""
