"""A VPC of users' tables, from the call to the result."""
