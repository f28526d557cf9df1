"""`census`: run random soups until they settle, and count what they leave."""
