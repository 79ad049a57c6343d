"""The subcommands of `vpc-widgets`, one in each file."""
