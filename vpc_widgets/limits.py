"""Limits that the Jupyter server and the kernel must agree on."""

UPLOAD_MB = 200
