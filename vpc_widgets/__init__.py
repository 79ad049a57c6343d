"""Widgets and lessons that teach the visual predictive check (VPC)."""

import lazy_loader

# The names are listed in __init__.pyi. They load on first use, so that the Jupyter server and the
# command line do not pay for numpy and pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
