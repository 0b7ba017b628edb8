"""What one pattern is or becomes."""
