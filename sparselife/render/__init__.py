"""Boards as rows of text and as images. Nothing here touches a terminal."""
