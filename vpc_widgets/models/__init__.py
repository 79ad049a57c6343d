"""Residual error, PK models, designs and simulation. Needs numpy and scipy only."""
