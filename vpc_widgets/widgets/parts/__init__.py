"""What the widgets share: controls, wiring, layout, and the course's study."""
