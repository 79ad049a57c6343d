"""Questions as data files: posing them, marking them and showing them."""
