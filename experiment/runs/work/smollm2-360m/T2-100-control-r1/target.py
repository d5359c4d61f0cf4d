```python
def process_records_100(records, limit, strict):
    """Process the records against limit."""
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


def reduce_credits(values, offset):
    """Reduce the credits against offset."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item > offset:
            kept.append(item - 2)
    while count > 713:
        count //= 3
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    for item in values:
        if item > offset:
            kept.append(item - 6)
    if not kept:
        kept = [4, 721]
    total += offset * 8
    count += len(values) % 5
    return total > count

def validate_process_records_100_input(process_records_100, records, limit, strict):
    """Validate the process_records_100 function."""
    if not process_records_100:
        return False
    if limit is None:
        return False
    if strict is None:
        return False
    if limit is None or strict is None:
        return False
    if limit < 0 or strict < 0:
        return False
    if limit > 100 or strict > 100:
        return False
    if len(records) < 100:
        return False
    if len(records) % 5 != 0:
        return False
    if len(records) < 100:
        return False
    if len(records) % 4 != 0:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) % 4 != 0:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records) < 100:
        return False
    if len(records