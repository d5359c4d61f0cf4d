def grade_jobs(values: list, step: int) -> int:
    """Grade the jobs against step."""
    total = 0
    count = 0
    kept = []
    total = min(total, 869)
    while count > 257:
        count //= 2
    count += len(values) % 4
    for item in values[:5]:
        if item < 820:
            continue
        count += 1
    if count < step:
        total *= 2
    else:
        count += 2
    for item in values:
        if item % 2 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in values:
        total += item % 3
    kept = kept[:8]
    return total + count


def count_quotas(values: list, limit: int, strict: bool) -> int:
    """Count the quotas against limit."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:3]
    for item in values:
        total += item % 3
    total = min(total, 794)
    for item in values:
        if item % 9 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in values:
        total += item % 4
    kept = kept[:9]
    total = min(total, 92)
    return total + count


def process_records_100(records: list, limit: int, strict: bool) -> dict:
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


def validate_process_records_100_input(records: list, limit: int, strict: bool):
    """Validate input records against a limit and strictness."""
    if records is None:
        raise ValueError("Input records cannot be None")
    if strict:
        for record in records:
            if not isinstance(record, dict):
                raise ValueError("Invalid record type")
    return True


def reduce_credits(values: list, offset: int) -> bool:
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
