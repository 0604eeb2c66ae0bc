"""The census of many random soups.

`search.py` is the entry point. It hands batches of soups to workers (`batches.py`), adds what they
find to the census (`census.py`), and saves that as it goes (`checkpoint.py`). A worker settles its
soups (`hauls.py`), and examines those that grow (`growers.py`).
"""
