from suture.cli.options import Edit, from_fields


@from_fields
def edit(options: Edit) -> None:
    """Turn a plain request into a checked edit.

    \b
    Examples:
      suture edit "split_bill should raise ValueError when people is less than 1"
      suture edit "add an is_empty property to Basket" shop.py
      suture edit "use a set here" --at shop.py:12-18
      suture edit "now do the same in with_tax"
      suture edit "bump the version to 1.2" pyproject.toml
      suture edit "rename with_tax to gross_price" --yes --test "pytest -q"
    """
    from suture.cli import editing

    editing.edit(options)
