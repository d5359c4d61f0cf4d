from suture.cli.options import Fix, from_fields


@from_fields
def fix(options: Fix) -> None:
    """Make failing tests pass."""
    from suture.cli import fixing

    fixing.fix(options)
