"""The page's one way in: its requests, their jobs, and the cache that they share."""
