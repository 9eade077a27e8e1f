"""Java 8 through javalang."""
