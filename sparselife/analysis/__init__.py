"""Findings about boards: what a pattern is, what it becomes, and what soups leave behind."""
