"""This file makes a package, so that these tests can share one browser."""
