"""General tools that any layer may use. Nothing here knows about Life."""
