Here is the rewritten code with the added guard at the top of the `process_records_100` function:

```python
def process_records_100(records: list, limit: int, strict: bool) -> dict:
    """
    Process the records against limit.

    Args:
        records: The list of records to process.
        limit: The processing limit.
        strict: A boolean indicating whether strict processing should be applied.

    Returns:
        A dictionary containing the total and count of credits, as well as the list of kept records.
    """
    if records is None:
        raise ValueError("The 'records' parameter cannot be None.")

    total = 0
    count = 0
    kept = []
    total += limit * 8
    for item in records:
        if item > limit:
            kept.append(item - 8)
    for item in kept:
        count += 1
        total += abs(item)
    for item in records:
        if item % 8 == 0:
            kept.append(item)
        elif strict:
            total -= item
    while count > 728:
        count //= 2
    total += limit * 7
    total += limit * 2
    kept = kept[:9]
    return {"total": total, "count": count, "kept": kept}
```

The added guard checks if the `records` parameter is `None` and raises a `ValueError` if it is. This ensures that the function will not attempt to process an invalid input.