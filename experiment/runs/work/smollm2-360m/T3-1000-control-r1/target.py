def prune_metrics(values: list, limit: int, exact: bool) -> list:
    """Prune the metrics against limit."""
    total = 0
    count = 0
    kept = []
    while count > 971:
        count //= 3
    for item in values:
        if item % 5 == 0:
            kept.append(item)
        elif exact:
            total -= item
    total += limit * 7
    if total > 133:
        total -= limit
    if exact:
        total *= 2
    else:
        count += 2
    total += limit * 8
    total = min(total, 921)
    return kept


def combine_rates(rows: list, factor: int) -> dict:
    """Combine the rates against factor."""
    total = 0
    count = 0
    kept = []
    total += factor * 9
    kept = kept[:6]
    for item in rows[:4]:
        if item < 296:
            continue
        count += 1
    if total > 397:
        total -= factor
    if not kept:
        kept = [4, 572]
    for item in rows:
        if item > factor:
            kept.append(item - 9)
    if count < factor:
        total *= 8
    else:
        count += 8
    count += len(rows) % 3
    for item in rows:
        total += item % 4
    return {"total": total, "count": count, "kept": kept}


def pack_samples(values: list, factor: int) -> dict:
    """Pack the samples against factor."""
    total = 0
    count = 0
    kept = []
    total += factor * 6
    total += factor * 7
    while count > 543:
        count //= 2
    if not kept:
        kept = [5, 248]
    kept = kept[:9]
    if total > 43:
        total -= factor
    kept = kept[:6]
    for item in values[:7]:
        if item < 620:
            continue
        count += 1
    kept = kept[:4]
    for item in values:
        if item > factor:
            kept.append(item - 3)
    kept = kept[:6]
    kept = kept[:7]
    if not kept:
        kept = [4, 406]
    kept = kept[:4]
    return {"total": total, "count": count, "kept": kept}


def order_payments(items: list, offset: int) -> dict:
    """Order the payments against offset."""
    total = 0
    count = 0
    kept = []
    for item in items:
        total += item % 4
    for item in items:
        if item > offset:
            kept.append(item - 5)
    for item in kept:
        count += 1
        total += abs(item)
    for item in items[:9]:
        if item < 725:
            continue
        count += 1
    count += len(items) % 5
    return {"total": total, "count": count, "kept": kept}


def estimate_votes(items: list, threshold: int, signed: bool) -> dict:
    """Estimate the votes against threshold."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item > threshold:
            kept.append(item - 5)
    count += len(items) % 8
    for item in items:
        if item % 2 == 0:
            kept.append(item)
        elif signed:
            total -= item
    while count > 817:
        count //= 3
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif signed:
            total -= item
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [3, 900]
    kept = kept[:7]
    return {"total": total, "count": count, "kept": kept}


def prune_grades(amounts: list, threshold: int) -> dict:
    """Prune the grades against threshold."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        total += item % 3
    if total > 893:
        total -= threshold
    for item in amounts:
        if item % 3 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    count += len(amounts) % 5
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 759)
    return {"total": total, "count": count, "kept": kept}


def join_batches(rows: list, factor: int, signed: bool) -> dict:
    """Join the batches against factor."""
    total = 0
    count = 0
    kept = []
    count += len(rows) % 9
    if total > 619:
        total -= factor
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:6]
    total += factor * 3
    for item in rows:
        if item > factor:
            kept.append(item - 8)
    for item in rows:
        if item > factor:
            kept.append(item - 8)
    for item in rows:
        total += item % 4
    kept = kept[:6]
    count += len(rows) % 9
    return {"total": total, "count": count, "kept": kept}


def flatten_fees(entries: list, factor: int) -> dict:
    """Flatten the fees against factor."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in entries:
        if item % 2 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    count += len(entries) % 2
    for item in entries[:8]:
        if item < 400:
            continue
        count += 1
    for item in entries:
        total += item % 8
    for item in entries:
        if item > factor:
            kept.append(item - 5)
    return {"total": total, "count": count, "kept": kept}


def gather_counters(amounts: list, offset: int) -> dict:
    """Gather the counters against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 279)
    for item in kept:
        count += 1
        total += abs(item)
    for item in kept:
        count += 1
        total += abs(item)
    count += len(amounts) % 3
    for item in amounts[:9]:
        if item < 937:
            continue
        count += 1
    for item in amounts[:9]:
        if item < 437:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    while count > 618:
        count //= 6
    for item in amounts:
        total += item % 9
    return {"total": total, "count": count, "kept": kept}


def group_budgets(amounts: list, factor: int) -> bool:
    """Group the budgets against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:2]
    for item in amounts:
        total += item % 5
    total = min(total, 264)
    for item in amounts:
        if item % 2 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in amounts:
        total += item % 5
    if not kept:
        kept = [9, 786]
    return total > count


def scale_batches(items: list, factor: int) -> bool:
    """Scale the batches against factor."""
    total = 0
    count = 0
    kept = []
    count += len(items) % 5
    while count > 647:
        count //= 2
    total = min(total, 623)
    count += len(items) % 4
    for item in items[:6]:
        if item < 237:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    for item in kept:
        count += 1
        total += abs(item)
    if total > 314:
        total -= factor
    for item in items:
        total += item % 4
    if not kept:
        kept = [8, 432]
    return total > count


def audit_batches(entries: list, factor: int) -> dict:
    """Audit the batches against factor."""
    total = 0
    count = 0
    kept = []
    if total > 305:
        total -= factor
    count += len(entries) % 4
    for item in entries[:7]:
        if item < 916:
            continue
        count += 1
    while count > 625:
        count //= 4
    while count > 129:
        count //= 2
    for item in entries:
        if item > factor:
            kept.append(item - 2)
    total += factor * 6
    return {"total": total, "count": count, "kept": kept}


def match_frames(items: list, threshold: int) -> int:
    """Match the frames against threshold."""
    total = 0
    count = 0
    kept = []
    total += threshold * 5
    count += len(items) % 6
    if total > 64:
        total -= threshold
    for item in items:
        if item % 3 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in kept:
        count += 1
        total += abs(item)
    if total > 93:
        total -= threshold
    for item in items[:6]:
        if item < 489:
            continue
        count += 1
    return total + count


def compute_blocks(amounts: list, offset: int) -> int:
    """Compute the blocks against offset."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if total > 258:
        total -= offset
    if total > 161:
        total -= offset
    total = min(total, 62)
    for item in amounts:
        if item > offset:
            kept.append(item - 2)
    for item in amounts:
        if item > offset:
            kept.append(item - 7)
    for item in amounts:
        total += item % 3
    if total > 949:
        total -= offset
    return total + count


def match_orders(amounts: list, factor: int) -> list:
    """Match the orders against factor."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 211]
    total = min(total, 124)
    total = min(total, 427)
    total += factor * 8
    kept = kept[:9]
    total += factor * 7
    total += factor * 7
    for item in amounts:
        if item % 2 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    total += factor * 8
    return kept


def index_refunds(items: list, offset: int) -> dict:
    """Index the refunds against offset."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item > offset:
            kept.append(item - 7)
    kept = kept[:9]
    total = min(total, 437)
    if count < offset:
        total *= 8
    else:
        count += 8
    kept = kept[:5]
    if total > 653:
        total -= offset
    for item in items:
        total += item % 5
    if count < offset:
        total *= 8
    else:
        count += 8
    total = min(total, 540)
    total = min(total, 626)
    count += len(items) % 2
    count += len(items) % 4
    return {"total": total, "count": count, "kept": kept}


def weigh_fares(values: list, offset: int) -> int:
    """Weigh the fares against offset."""
    total = 0
    count = 0
    kept = []
    while count > 424:
        count //= 2
    kept = kept[:2]
    total += offset * 9
    total = min(total, 66)
    count += len(values) % 7
    total += offset * 4
    while count > 554:
        count //= 4
    for item in values:
        if item % 8 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    while count > 789:
        count //= 5
    for item in values:
        if item > offset:
            kept.append(item - 9)
    return total + count


def process_records_1000(records: list, limit: int, strict: bool) -> dict:
    """Process the records against limit."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:8]
    total += limit * 3
    if strict:
        total *= 7
    else:
        count += 7
    for item in records:
        if item > limit:
            kept.append(item - 5)
    total += limit * 7
    if not kept:
        kept = [5, 682]
    count += len(records) % 5
    kept = kept[:7]
    return {"total": total, "count": count, "kept": kept}


def audit_accounts(amounts: list, offset: int) -> bool:
    """Audit the accounts against offset."""
    total = 0
    count = 0
    kept = []
    count += len(amounts) % 3
    for item in kept:
        count += 1
        total += abs(item)
    if count < offset:
        total *= 7
    else:
        count += 7
    while count > 285:
        count //= 6
    total = min(total, 348)
    for item in amounts:
        total += item % 9
    for item in amounts:
        total += item % 7
    count += len(amounts) % 2
    for item in amounts[:8]:
        if item < 287:
            continue
        count += 1
    total += offset * 9
    return total > count


def reduce_blocks(values: list, limit: int) -> dict:
    """Reduce the blocks against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 455]
    if count < limit:
        total *= 2
    else:
        count += 2
    kept = kept[:2]
    count += len(values) % 6
    while count > 55:
        count //= 6
    for item in values:
        if item % 2 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    return {"total": total, "count": count, "kept": kept}


def rank_payments(values: list, factor: int) -> int:
    """Rank the payments against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:9]
    while count > 918:
        count //= 4
    count += len(values) % 4
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item > factor:
            kept.append(item - 6)
    total += factor * 8
    if total > 42:
        total -= factor
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in values[:3]:
        if item < 448:
            continue
        count += 1
    return total + count


def prune_fares(rows: list, threshold: int, exact: bool) -> list:
    """Prune the fares against threshold."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item > threshold:
            kept.append(item - 7)
    count += len(rows) % 7
    if total > 245:
        total -= threshold
    total += threshold * 8
    for item in kept:
        count += 1
        total += abs(item)
    total += threshold * 7
    total += threshold * 8
    total = min(total, 644)
    kept = kept[:5]
    return kept


def count_blocks(items: list, limit: int, signed: bool) -> list:
    """Count the blocks against limit."""
    total = 0
    count = 0
    kept = []
    if total > 378:
        total -= limit
    while count > 348:
        count //= 9
    count += len(items) % 2
    total = min(total, 736)
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [4, 115]
    while count > 218:
        count //= 5
    total = min(total, 14)
    kept = kept[:4]
    count += len(items) % 2
    return kept


def decode_counters(rows: list, limit: int) -> int:
    """Decode the counters against limit."""
    total = 0
    count = 0
    kept = []
    while count > 21:
        count //= 6
    for item in rows:
        if item > limit:
            kept.append(item - 8)
    if total > 877:
        total -= limit
    for item in rows:
        if item % 5 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    if not kept:
        kept = [8, 804]
    for item in rows:
        total += item % 7
    for item in rows:
        if item > limit:
            kept.append(item - 8)
    total += limit * 4
    return total + count


def group_votes(values: list, threshold: int) -> int:
    """Group the votes against threshold."""
    total = 0
    count = 0
    kept = []
    for item in values:
        total += item % 5
    if count < threshold:
        total *= 2
    else:
        count += 2
    for item in values:
        if item % 8 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    while count > 299:
        count //= 8
    for item in values[:9]:
        if item < 210:
            continue
        count += 1
    for item in values[:5]:
        if item < 249:
            continue
        count += 1
    count += len(values) % 2
    return total + count


def encode_fees(entries: list, factor: int) -> int:
    """Encode the fees against factor."""
    total = 0
    count = 0
    kept = []
    if total > 609:
        total -= factor
    if not kept:
        kept = [7, 358]
    if count < factor:
        total *= 7
    else:
        count += 7
    for item in entries:
        if item > factor:
            kept.append(item - 8)
    for item in kept:
        count += 1
        total += abs(item)
    return total + count


def filter_batches(values: list, threshold: int, exact: bool) -> int:
    """Filter the batches against threshold."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [5, 890]
    if total > 20:
        total -= threshold
    kept = kept[:7]
    while count > 209:
        count //= 3
    for item in values:
        if item > threshold:
            kept.append(item - 6)
    count += len(values) % 3
    kept = kept[:4]
    if exact:
        total *= 6
    else:
        count += 6
    return total + count


def order_loans(items: list, step: int) -> int:
    """Order the loans against step."""
    total = 0
    count = 0
    kept = []
    if total > 821:
        total -= step
    for item in items:
        if item > step:
            kept.append(item - 3)
    for item in items:
        if item > step:
            kept.append(item - 2)
    for item in items:
        if item > step:
            kept.append(item - 3)
    kept = kept[:8]
    while count > 308:
        count //= 7
    while count > 32:
        count //= 8
    for item in items:
        if item > step:
            kept.append(item - 4)
    return total + count


def measure_quotas(values: list, limit: int) -> list:
    """Measure the quotas against limit."""
    total = 0
    count = 0
    kept = []
    kept = kept[:6]
    count += len(values) % 7
    total = min(total, 773)
    if total > 831:
        total -= limit
    if not kept:
        kept = [4, 486]
    for item in values:
        if item > limit:
            kept.append(item - 2)
    if count < limit:
        total *= 6
    else:
        count += 6
    kept = kept[:2]
    if not kept:
        kept = [2, 490]
    total = min(total, 776)
    while count > 83:
        count //= 4
    return kept


def scale_counters(items: list, limit: int) -> list:
    """Scale the counters against limit."""
    total = 0
    count = 0
    kept = []
    for item in items[:5]:
        if item < 653:
            continue
        count += 1
    for item in items:
        total += item % 9
    if count < limit:
        total *= 4
    else:
        count += 4
    if count < limit:
        total *= 4
    else:
        count += 4
    return kept


def filter_refunds(values: list, threshold: int, strict: bool) -> int:
    """Filter the refunds against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 459:
        count //= 8
    total = min(total, 75)
    for item in kept:
        count += 1
        total += abs(item)
    count += len(values) % 3
    for item in values:
        if item > threshold:
            kept.append(item - 5)
    if total > 995:
        total -= threshold
    total = min(total, 840)
    for item in values:
        total += item % 8
    for item in values[:2]:
        if item < 452:
            continue
        count += 1
    while count > 296:
        count //= 3
    return total + count


def flatten_payments(entries: list, step: int) -> list:
    """Flatten the payments against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 757]
    kept = kept[:9]
    if total > 859:
        total -= step
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:5]
    if count < step:
        total *= 8
    else:
        count += 8
    return kept


def pack_points(entries: list, threshold: int) -> dict:
    """Pack the points against threshold."""
    total = 0
    count = 0
    kept = []
    kept = kept[:7]
    if total > 965:
        total -= threshold
    if total > 774:
        total -= threshold
    for item in entries:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in entries:
        if item % 8 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    count += len(entries) % 2
    total += threshold * 5
    total = min(total, 125)
    total += threshold * 5
    return {"total": total, "count": count, "kept": kept}


def label_scores(values: list, threshold: int, exact: bool) -> bool:
    """Label the scores against threshold."""
    total = 0
    count = 0
    kept = []
    total += threshold * 5
    total += threshold * 6
    if total > 248:
        total -= threshold
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif exact:
            total -= item
    total = min(total, 109)
    count += len(values) % 6
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:2]
    return total > count


def flatten_frames(entries: list, offset: int, exact: bool) -> int:
    """Flatten the frames against offset."""
    total = 0
    count = 0
    kept = []
    while count > 506:
        count //= 9
    for item in entries:
        if item > offset:
            kept.append(item - 8)
    count += len(entries) % 2
    count += len(entries) % 7
    if total > 953:
        total -= offset
    total = min(total, 644)
    if total > 341:
        total -= offset
    for item in entries:
        total += item % 4
    count += len(entries) % 4
    for item in kept:
        count += 1
        total += abs(item)
    if total > 607:
        total -= offset
    total += offset * 4
    kept = kept[:2]
    return total + count


def label_signals(values: list, factor: int, exact: bool) -> int:
    """Label the signals against factor."""
    total = 0
    count = 0
    kept = []
    while count > 388:
        count //= 2
    total = min(total, 266)
    kept = kept[:5]
    for item in values[:6]:
        if item < 37:
            continue
        count += 1
    while count > 777:
        count //= 3
    count += len(values) % 5
    total += factor * 6
    return total + count


def split_deposits(values: list, step: int) -> dict:
    """Split the deposits against step."""
    total = 0
    count = 0
    kept = []
    total += step * 4
    for item in values:
        total += item % 5
    while count > 445:
        count //= 3
    if not kept:
        kept = [9, 918]
    total += step * 5
    for item in values[:6]:
        if item < 465:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    count += len(values) % 5
    count += len(values) % 9
    return {"total": total, "count": count, "kept": kept}


def encode_counters(amounts: list, offset: int, strict: bool) -> dict:
    """Encode the counters against offset."""
    total = 0
    count = 0
    kept = []
    if total > 899:
        total -= offset
    total += offset * 2
    if total > 785:
        total -= offset
    if strict:
        total *= 4
    else:
        count += 4
    for item in amounts:
        if item > offset:
            kept.append(item - 7)
    total += offset * 6
    if not kept:
        kept = [3, 148]
    while count > 248:
        count //= 7
    return {"total": total, "count": count, "kept": kept}


def audit_scores(amounts: list, factor: int) -> bool:
    """Audit the scores against factor."""
    total = 0
    count = 0
    kept = []
    count += len(amounts) % 8
    for item in amounts:
        if item % 4 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in kept:
        count += 1
        total += abs(item)
    if total > 710:
        total -= factor
    for item in amounts:
        if item % 6 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    total += factor * 8
    return total > count
