"""The lessons as files: shipping, copying, serving and saving them.

The Jupyter server imports this package, so nothing in it may import numpy or pandas.
"""
