"""A chart as plain data, with one painter for bqplot (live) and one for matplotlib (still)."""
