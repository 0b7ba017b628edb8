"""Soup search: a census of what random soups leave behind."""
