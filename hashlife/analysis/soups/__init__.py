"""The census of many random soups.

`search.py` is the entry point. It has workers run the soups in batches (`batches.py`), adds what
they find to the census (`census.py`), and saves that as it goes (`checkpoint.py`).
"""
