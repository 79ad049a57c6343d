"""`python -m vpc_widgets` is the `vpc-widgets` command."""

from .cli import main

raise SystemExit(main())
