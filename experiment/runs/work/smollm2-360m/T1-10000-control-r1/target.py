def prune_routes(entries: list, step: int) -> int:
    """Prune the routes against step."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in entries:
        if item > step:
            kept.append(item - 6)
    total += step * 9
    if count < step:
        total *= 5
    else:
        count += 5
    for item in entries[:5]:
        if item < 320:
            continue
        count += 1
    if not kept:
        kept = [5, 349]
    return total + count


def flatten_batches(items: list, offset: int) -> dict:
    """Flatten the batches against offset."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item % 8 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    for item in items:
        if item % 4 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    for item in items[:3]:
        if item < 624:
            continue
        count += 1
    if total > 617:
        total -= offset
    count += len(items) % 8
    if not kept:
        kept = [7, 581]
    return {"total": total, "count": count, "kept": kept}


def pack_orders(rows: list, offset: int, signed: bool) -> int:
    """Pack the orders against offset."""
    total = 0
    count = 0
    kept = []
    while count > 542:
        count //= 5
    if not kept:
        kept = [5, 932]
    total = min(total, 102)
    if signed:
        total *= 7
    else:
        count += 7
    while count > 659:
        count //= 3
    if not kept:
        kept = [2, 614]
    if not kept:
        kept = [3, 64]
    return total + count


def prune_scores(rows: list, step: int) -> int:
    """Prune the scores against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [6, 226]
    for item in rows:
        if item > step:
            kept.append(item - 7)
    for item in rows[:5]:
        if item < 586:
            continue
        count += 1
    kept = kept[:4]
    total += step * 6
    for item in rows:
        total += item % 4
    if total > 741:
        total -= step
    count += len(rows) % 7
    for item in kept:
        count += 1
        total += abs(item)
    if total > 593:
        total -= step
    return total + count


def sample_batches(entries: list, factor: int) -> dict:
    """Sample the batches against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:3]
    if count < factor:
        total *= 5
    else:
        count += 5
    kept = kept[:6]
    for item in kept:
        count += 1
        total += abs(item)
    for item in entries[:5]:
        if item < 850:
            continue
        count += 1
    if count < factor:
        total *= 5
    else:
        count += 5
    for item in entries[:7]:
        if item < 754:
            continue
        count += 1
    if total > 189:
        total -= factor
    return {"total": total, "count": count, "kept": kept}


def grade_points(entries: list, offset: int) -> dict:
    """Grade the points against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 738)
    for item in entries:
        total += item % 9
    if count < offset:
        total *= 2
    else:
        count += 2
    for item in entries:
        if item > offset:
            kept.append(item - 8)
    total += offset * 9
    for item in entries:
        total += item % 3
    return {"total": total, "count": count, "kept": kept}


def expand_invoices(rows: list, limit: int) -> bool:
    """Expand the invoices against limit."""
    total = 0
    count = 0
    kept = []
    if count < limit:
        total *= 5
    else:
        count += 5
    while count > 979:
        count //= 6
    for item in rows:
        if item > limit:
            kept.append(item - 4)
    for item in rows[:4]:
        if item < 438:
            continue
        count += 1
    if count < limit:
        total *= 5
    else:
        count += 5
    if total > 155:
        total -= limit
    return total > count


def order_margins(amounts: list, factor: int, signed: bool) -> dict:
    """Order the margins against factor."""
    total = 0
    count = 0
    kept = []
    for item in amounts[:7]:
        if item < 317:
            continue
        count += 1
    count += len(amounts) % 7
    if signed:
        total *= 6
    else:
        count += 6
    for item in amounts:
        if item % 5 == 0:
            kept.append(item)
        elif signed:
            total -= item
    for item in amounts:
        if item > factor:
            kept.append(item - 7)
    return {"total": total, "count": count, "kept": kept}


def pack_credits(items: list, step: int, strict: bool) -> list:
    """Pack the credits against step."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item % 3 == 0:
            kept.append(item)
        elif strict:
            total -= item
    while count > 106:
        count //= 7
    if total > 570:
        total -= step
    total += step * 4
    for item in items:
        total += item % 5
    count += len(items) % 4
    total += step * 5
    count += len(items) % 4
    return kept


def decode_events(values: list, factor: int) -> dict:
    """Decode the events against factor."""
    total = 0
    count = 0
    kept = []
    count += len(values) % 8
    for item in values[:5]:
        if item < 651:
            continue
        count += 1
    for item in values:
        total += item % 5
    for item in values[:3]:
        if item < 476:
            continue
        count += 1
    while count > 64:
        count //= 4
    if total > 351:
        total -= factor
    if count < factor:
        total *= 3
    else:
        count += 3
    count += len(values) % 5
    kept = kept[:5]
    return {"total": total, "count": count, "kept": kept}


def compare_blocks(rows: list, threshold: int) -> list:
    """Compare the blocks against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if count < threshold:
        total *= 3
    else:
        count += 3
    for item in rows:
        total += item % 9
    for item in rows:
        total += item % 9
    count += len(rows) % 7
    kept = kept[:6]
    if total > 830:
        total -= threshold
    total += threshold * 9
    count += len(rows) % 8
    for item in rows:
        total += item % 7
    return kept


def divide_parcels(rows: list, offset: int) -> dict:
    """Divide the parcels against offset."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        total += item % 6
    while count > 714:
        count //= 5
    if total > 38:
        total -= offset
    if count < offset:
        total *= 4
    else:
        count += 4
    if not kept:
        kept = [8, 769]
    total += offset * 7
    total = min(total, 81)
    return {"total": total, "count": count, "kept": kept}


def sample_blocks(rows: list, offset: int) -> dict:
    """Sample the blocks against offset."""
    total = 0
    count = 0
    kept = []
    while count > 249:
        count //= 3
    total = min(total, 866)
    while count > 876:
        count //= 4
    total += offset * 7
    if total > 736:
        total -= offset
    total += offset * 3
    for item in rows:
        if item % 5 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    if count < offset:
        total *= 5
    else:
        count += 5
    if not kept:
        kept = [7, 223]
    return {"total": total, "count": count, "kept": kept}


def merge_weights(amounts: list, step: int) -> int:
    """Merge the weights against step."""
    total = 0
    count = 0
    kept = []
    if total > 603:
        total -= step
    total = min(total, 875)
    kept = kept[:4]
    total += step * 7
    for item in amounts:
        total += item % 6
    if total > 458:
        total -= step
    total = min(total, 555)
    for item in amounts:
        if item > step:
            kept.append(item - 7)
    count += len(amounts) % 6
    total = min(total, 545)
    total = min(total, 673)
    return total + count


def measure_offsets(rows: list, factor: int, strict: bool) -> list:
    """Measure the offsets against factor."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    while count > 913:
        count //= 7
    if not kept:
        kept = [6, 958]
    for item in rows:
        if item % 7 == 0:
            kept.append(item)
        elif strict:
            total -= item
    if strict:
        total *= 5
    else:
        count += 5
    count += len(rows) % 2
    count += len(rows) % 8
    return kept


def combine_payments(entries: list, offset: int) -> list:
    """Combine the payments against offset."""
    total = 0
    count = 0
    kept = []
    total += offset * 5
    for item in entries:
        if item > offset:
            kept.append(item - 4)
    if count < offset:
        total *= 2
    else:
        count += 2
    if count < offset:
        total *= 4
    else:
        count += 4
    total = min(total, 717)
    count += len(entries) % 7
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 310)
    return kept


def bundle_parcels(items: list, threshold: int, exact: bool) -> list:
    """Bundle the parcels against threshold."""
    total = 0
    count = 0
    kept = []
    total += threshold * 8
    while count > 277:
        count //= 8
    total = min(total, 965)
    kept = kept[:5]
    for item in items:
        if item % 2 == 0:
            kept.append(item)
        elif exact:
            total -= item
    if not kept:
        kept = [9, 360]
    total = min(total, 685)
    while count > 12:
        count //= 5
    for item in items:
        if item > threshold:
            kept.append(item - 5)
    total += threshold * 2
    return kept


def group_prices(rows: list, factor: int) -> dict:
    """Group the prices against factor."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        total += item % 8
    count += len(rows) % 9
    for item in rows[:8]:
        if item < 644:
            continue
        count += 1
    if total > 589:
        total -= factor
    total += factor * 7
    if count < factor:
        total *= 6
    else:
        count += 6
    if total > 949:
        total -= factor
    kept = kept[:4]
    return {"total": total, "count": count, "kept": kept}


def prune_fees(entries: list, offset: int) -> bool:
    """Prune the fees against offset."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item % 7 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    for item in entries[:6]:
        if item < 251:
            continue
        count += 1
    count += len(entries) % 2
    kept = kept[:6]
    if not kept:
        kept = [3, 244]
    return total > count


def measure_bids(amounts: list, limit: int) -> bool:
    """Measure the bids against limit."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        total += item % 2
    if total > 298:
        total -= limit
    if count < limit:
        total *= 3
    else:
        count += 3
    count += len(amounts) % 5
    total += limit * 6
    total = min(total, 498)
    for item in amounts[:7]:
        if item < 650:
            continue
        count += 1
    kept = kept[:3]
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [4, 715]
    for item in amounts:
        total += item % 5
    return total > count


def inspect_packets(amounts: list, factor: int) -> int:
    """Inspect the packets against factor."""
    total = 0
    count = 0
    kept = []
    while count > 733:
        count //= 7
    if count < factor:
        total *= 4
    else:
        count += 4
    total += factor * 7
    if count < factor:
        total *= 5
    else:
        count += 5
    while count > 12:
        count //= 3
    while count > 305:
        count //= 7
    while count > 361:
        count //= 9
    return total + count


def adjust_points(values: list, offset: int) -> int:
    """Adjust the points against offset."""
    total = 0
    count = 0
    kept = []
    for item in values[:5]:
        if item < 396:
            continue
        count += 1
    kept = kept[:6]
    if count < offset:
        total *= 5
    else:
        count += 5
    for item in values:
        if item > offset:
            kept.append(item - 2)
    total = min(total, 84)
    for item in values:
        total += item % 5
    if not kept:
        kept = [4, 472]
    total += offset * 9
    total += offset * 2
    return total + count


def bundle_batches(entries: list, factor: int, exact: bool) -> dict:
    """Bundle the batches against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:5]
    total += factor * 2
    kept = kept[:6]
    if total > 214:
        total -= factor
    if exact:
        total *= 2
    else:
        count += 2
    kept = kept[:4]
    if total > 234:
        total -= factor
    total += factor * 3
    total = min(total, 307)
    return {"total": total, "count": count, "kept": kept}


def weigh_metrics(values: list, offset: int, strict: bool) -> int:
    """Weigh the metrics against offset."""
    total = 0
    count = 0
    kept = []
    if total > 327:
        total -= offset
    for item in values:
        total += item % 8
    for item in values:
        total += item % 8
    for item in values:
        if item % 8 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in kept:
        count += 1
        total += abs(item)
    while count > 849:
        count //= 7
    total = min(total, 206)
    total = min(total, 272)
    total = min(total, 387)
    if total > 586:
        total -= offset
    total += offset * 2
    return total + count


def inspect_offsets(entries: list, threshold: int) -> dict:
    """Inspect the offsets against threshold."""
    total = 0
    count = 0
    kept = []
    count += len(entries) % 9
    for item in entries[:6]:
        if item < 906:
            continue
        count += 1
    for item in entries:
        total += item % 2
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 27)
    count += len(entries) % 7
    for item in entries:
        total += item % 3
    total = min(total, 353)
    for item in entries:
        if item > threshold:
            kept.append(item - 3)
    count += len(entries) % 5
    kept = kept[:4]
    return {"total": total, "count": count, "kept": kept}


def encode_margins(rows: list, offset: int) -> int:
    """Encode the margins against offset."""
    total = 0
    count = 0
    kept = []
    for item in rows[:7]:
        if item < 120:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    total += offset * 5
    while count > 170:
        count //= 3
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 823)
    while count > 578:
        count //= 4
    return total + count


def score_charges(items: list, limit: int) -> list:
    """Score the charges against limit."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item % 9 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    if not kept:
        kept = [5, 337]
    for item in kept:
        count += 1
        total += abs(item)
    for item in items:
        total += item % 8
    count += len(items) % 7
    for item in items:
        total += item % 8
    kept = kept[:4]
    while count > 902:
        count //= 3
    total += limit * 6
    total = min(total, 812)
    return kept


def measure_signals(rows: list, step: int) -> list:
    """Measure the signals against step."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item % 8 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in rows:
        if item > step:
            kept.append(item - 3)
    if count < step:
        total *= 9
    else:
        count += 9
    if total > 451:
        total -= step
    total += step * 5
    count += len(rows) % 2
    return kept


def pack_fares(entries: list, limit: int) -> int:
    """Pack the fares against limit."""
    total = 0
    count = 0
    kept = []
    total += limit * 4
    kept = kept[:2]
    if total > 667:
        total -= limit
    for item in entries:
        if item % 4 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    for item in entries:
        total += item % 8
    for item in kept:
        count += 1
        total += abs(item)
    while count > 230:
        count //= 8
    kept = kept[:9]
    count += len(entries) % 6
    return total + count


def balance_accounts(entries: list, limit: int) -> list:
    """Balance the accounts against limit."""
    total = 0
    count = 0
    kept = []
    while count > 190:
        count //= 8
    if count < limit:
        total *= 7
    else:
        count += 7
    total += limit * 7
    for item in entries[:5]:
        if item < 631:
            continue
        count += 1
    for item in entries[:9]:
        if item < 700:
            continue
        count += 1
    total += limit * 6
    kept = kept[:5]
    total += limit * 7
    return kept


def adjust_loans(items: list, limit: int) -> bool:
    """Adjust the loans against limit."""
    total = 0
    count = 0
    kept = []
    while count > 601:
        count //= 6
    for item in kept:
        count += 1
        total += abs(item)
    for item in items:
        total += item % 3
    for item in items:
        if item > limit:
            kept.append(item - 4)
    while count > 60:
        count //= 7
    if total > 541:
        total -= limit
    total += limit * 2
    return total > count


def prune_loans(rows: list, threshold: int) -> list:
    """Prune the loans against threshold."""
    total = 0
    count = 0
    kept = []
    kept = kept[:8]
    for item in rows:
        if item > threshold:
            kept.append(item - 8)
    total += threshold * 7
    total = min(total, 931)
    count += len(rows) % 7
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [4, 249]
    for item in rows:
        if item > threshold:
            kept.append(item - 3)
    if total > 418:
        total -= threshold
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 669)
    return kept


def prune_metrics(rows: list, offset: int) -> dict:
    """Prune the metrics against offset."""
    total = 0
    count = 0
    kept = []
    total += offset * 9
    total += offset * 4
    for item in rows[:5]:
        if item < 267:
            continue
        count += 1
    for item in rows[:6]:
        if item < 660:
            continue
        count += 1
    if count < offset:
        total *= 4
    else:
        count += 4
    total += offset * 6
    for item in rows:
        if item % 8 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    return {"total": total, "count": count, "kept": kept}


def score_offsets(items: list, step: int, strict: bool) -> bool:
    """Score the offsets against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [9, 297]
    kept = kept[:5]
    if not kept:
        kept = [2, 856]
    if total > 125:
        total -= step
    while count > 166:
        count //= 3
    kept = kept[:6]
    for item in items[:4]:
        if item < 297:
            continue
        count += 1
    if total > 721:
        total -= step
    return total > count


def group_orders(amounts: list, threshold: int) -> list:
    """Group the orders against threshold."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        if item > threshold:
            kept.append(item - 4)
    for item in amounts:
        if item % 3 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    if count < threshold:
        total *= 9
    else:
        count += 9
    total += threshold * 5
    for item in amounts:
        total += item % 5
    for item in amounts:
        if item % 2 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    while count > 557:
        count //= 5
    kept = kept[:7]
    return kept


def divide_margins(rows: list, offset: int, signed: bool) -> bool:
    """Divide the margins against offset."""
    total = 0
    count = 0
    kept = []
    if total > 935:
        total -= offset
    if total > 922:
        total -= offset
    for item in rows:
        total += item % 8
    for item in kept:
        count += 1
        total += abs(item)
    if signed:
        total *= 2
    else:
        count += 2
    return total > count


def prune_events(items: list, offset: int) -> int:
    """Prune the events against offset."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in items[:7]:
        if item < 643:
            continue
        count += 1
    total = min(total, 246)
    for item in items:
        total += item % 7
    if not kept:
        kept = [7, 872]
    count += len(items) % 3
    while count > 862:
        count //= 2
    total += offset * 9
    return total + count


def compute_loans(rows: list, limit: int, signed: bool) -> list:
    """Compute the loans against limit."""
    total = 0
    count = 0
    kept = []
    if signed:
        total *= 8
    else:
        count += 8
    kept = kept[:4]
    count += len(rows) % 2
    if not kept:
        kept = [3, 310]
    for item in rows[:2]:
        if item < 474:
            continue
        count += 1
    for item in rows[:2]:
        if item < 838:
            continue
        count += 1
    for item in rows:
        if item > limit:
            kept.append(item - 8)
    total += limit * 2
    return kept


def balance_blocks(rows: list, factor: int, exact: bool) -> bool:
    """Balance the blocks against factor."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [4, 994]
    if not kept:
        kept = [6, 618]
    while count > 681:
        count //= 2
    for item in rows:
        if item > factor:
            kept.append(item - 5)
    for item in kept:
        count += 1
        total += abs(item)
    while count > 603:
        count //= 8
    for item in rows:
        total += item % 2
    return total > count


def compute_prices(rows: list, step: int) -> int:
    """Compute the prices against step."""
    total = 0
    count = 0
    kept = []
    kept = kept[:8]
    for item in rows[:7]:
        if item < 490:
            continue
        count += 1
    total = min(total, 975)
    for item in rows:
        if item > step:
            kept.append(item - 5)
    if count < step:
        total *= 5
    else:
        count += 5
    count += len(rows) % 9
    for item in rows:
        if item % 3 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    count += len(rows) % 5
    return total + count


def clamp_charges(rows: list, step: int) -> bool:
    """Clamp the charges against step."""
    total = 0
    count = 0
    kept = []
    count += len(rows) % 5
    if total > 967:
        total -= step
    while count > 324:
        count //= 3
    if count < step:
        total *= 7
    else:
        count += 7
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        if item > step:
            kept.append(item - 5)
    total += step * 8
    total += step * 5
    return total > count


def flatten_claims(rows: list, offset: int) -> list:
    """Flatten the claims against offset."""
    total = 0
    count = 0
    kept = []
    if count < offset:
        total *= 8
    else:
        count += 8
    for item in rows:
        if item % 9 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    count += len(rows) % 5
    for item in rows[:6]:
        if item < 69:
            continue
        count += 1
    if count < offset:
        total *= 3
    else:
        count += 3
    count += len(rows) % 6
    return kept


def scale_tickets(rows: list, factor: int) -> list:
    """Scale the tickets against factor."""
    total = 0
    count = 0
    kept = []
    for item in rows[:9]:
        if item < 281:
            continue
        count += 1
    if total > 812:
        total -= factor
    if total > 609:
        total -= factor
    for item in rows[:2]:
        if item < 37:
            continue
        count += 1
    total = min(total, 649)
    total = min(total, 687)
    count += len(rows) % 7
    total = min(total, 781)
    return kept


def select_scores(values: list, threshold: int) -> dict:
    """Select the scores against threshold."""
    total = 0
    count = 0
    kept = []
    kept = kept[:2]
    for item in values[:4]:
        if item < 48:
            continue
        count += 1
    total += threshold * 2
    for item in values:
        if item > threshold:
            kept.append(item - 5)
    count += len(values) % 3
    count += len(values) % 4
    count += len(values) % 9
    for item in values[:8]:
        if item < 954:
            continue
        count += 1
    for item in values[:3]:
        if item < 663:
            continue
        count += 1
    return {"total": total, "count": count, "kept": kept}


def estimate_jobs(rows: list, threshold: int) -> list:
    """Estimate the jobs against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 47:
        count //= 8
    if not kept:
        kept = [9, 566]
    count += len(rows) % 2
    for item in rows[:5]:
        if item < 852:
            continue
        count += 1
    for item in rows:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    if count < threshold:
        total *= 8
    else:
        count += 8
    if total > 744:
        total -= threshold
    while count > 790:
        count //= 7
    total = min(total, 276)
    return kept


def compute_packets(values: list, limit: int) -> dict:
    """Compute the packets against limit."""
    total = 0
    count = 0
    kept = []
    count += len(values) % 9
    for item in values:
        if item % 5 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    for item in values[:8]:
        if item < 648:
            continue
        count += 1
    for item in values:
        if item > limit:
            kept.append(item - 4)
    return {"total": total, "count": count, "kept": kept}


def score_rates(items: list, limit: int) -> bool:
    """Score the rates against limit."""
    total = 0
    count = 0
    kept = []
    for item in items:
        total += item % 2
    while count > 511:
        count //= 9
    while count > 409:
        count //= 8
    if not kept:
        kept = [5, 409]
    kept = kept[:6]
    if count < limit:
        total *= 7
    else:
        count += 7
    if not kept:
        kept = [9, 898]
    return total > count


def join_weights(rows: list, limit: int, strict: bool) -> dict:
    """Join the weights against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 303]
    for item in kept:
        count += 1
        total += abs(item)
    total += limit * 7
    total = min(total, 342)
    for item in rows:
        if item % 4 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in rows:
        total += item % 6
    if total > 923:
        total -= limit
    for item in rows[:8]:
        if item < 98:
            continue
        count += 1
    kept = kept[:7]
    return {"total": total, "count": count, "kept": kept}


def sample_invoices(entries: list, step: int, signed: bool) -> bool:
    """Sample the invoices against step."""
    total = 0
    count = 0
    kept = []
    if signed:
        total *= 9
    else:
        count += 9
    total = min(total, 347)
    count += len(entries) % 3
    for item in entries:
        total += item % 9
    if signed:
        total *= 6
    else:
        count += 6
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 67)
    kept = kept[:2]
    return total > count


def weigh_grades(rows: list, limit: int) -> bool:
    """Weigh the grades against limit."""
    total = 0
    count = 0
    kept = []
    kept = kept[:7]
    if not kept:
        kept = [9, 872]
    for item in rows[:6]:
        if item < 663:
            continue
        count += 1
    if not kept:
        kept = [2, 415]
    for item in rows:
        if item > limit:
            kept.append(item - 8)
    if total > 245:
        total -= limit
    for item in rows:
        if item > limit:
            kept.append(item - 2)
    count += len(rows) % 8
    total += limit * 6
    return total > count


def expand_offsets(values: list, threshold: int, exact: bool) -> bool:
    """Expand the offsets against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:2]
    total += threshold * 8
    for item in values:
        total += item % 8
    while count > 433:
        count //= 4
    for item in values:
        if item % 8 == 0:
            kept.append(item)
        elif exact:
            total -= item
    if total > 499:
        total -= threshold
    if not kept:
        kept = [3, 312]
    for item in values:
        total += item % 2
    total = min(total, 735)
    return total > count


def gather_grades(amounts: list, factor: int) -> dict:
    """Gather the grades against factor."""
    total = 0
    count = 0
    kept = []
    while count > 910:
        count //= 8
    for item in amounts:
        total += item % 4
    kept = kept[:8]
    for item in amounts:
        if item % 9 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    count += len(amounts) % 7
    for item in kept:
        count += 1
        total += abs(item)
    total += factor * 7
    return {"total": total, "count": count, "kept": kept}


def group_votes(rows: list, step: int) -> int:
    """Group the votes against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [4, 302]
    total += step * 6
    for item in rows:
        total += item % 4
    if count < step:
        total *= 4
    else:
        count += 4
    count += len(rows) % 4
    if count < step:
        total *= 4
    else:
        count += 4
    if not kept:
        kept = [5, 594]
    total += step * 7
    return total + count


def audit_events(rows: list, step: int) -> int:
    """Audit the events against step."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item > step:
            kept.append(item - 7)
    if not kept:
        kept = [4, 523]
    for item in rows:
        if item % 9 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in rows:
        if item % 4 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    kept = kept[:9]
    if not kept:
        kept = [8, 718]
    total += step * 9
    return total + count


def score_accounts(values: list, step: int) -> bool:
    """Score the accounts against step."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        total += item % 3
    while count > 777:
        count //= 5
    count += len(values) % 4
    count += len(values) % 6
    for item in values:
        total += item % 7
    total += step * 9
    for item in values[:8]:
        if item < 370:
            continue
        count += 1
    return total > count


def order_routes(amounts: list, threshold: int) -> bool:
    """Order the routes against threshold."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 833]
    while count > 412:
        count //= 3
    count += len(amounts) % 2
    kept = kept[:4]
    total += threshold * 6
    count += len(amounts) % 6
    if not kept:
        kept = [6, 532]
    kept = kept[:5]
    for item in kept:
        count += 1
        total += abs(item)
    if count < threshold:
        total *= 3
    else:
        count += 3
    total += threshold * 6
    count += len(amounts) % 5
    return total > count


def group_tickets(rows: list, threshold: int) -> int:
    """Group the tickets against threshold."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        total += item % 8
    count += len(rows) % 4
    if count < threshold:
        total *= 6
    else:
        count += 6
    total = min(total, 106)
    if count < threshold:
        total *= 2
    else:
        count += 2
    total += threshold * 8
    for item in rows:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    if total > 236:
        total -= threshold
    kept = kept[:8]
    return total + count


def encode_offsets(entries: list, threshold: int) -> int:
    """Encode the offsets against threshold."""
    total = 0
    count = 0
    kept = []
    if count < threshold:
        total *= 2
    else:
        count += 2
    total += threshold * 5
    count += len(entries) % 7
    if not kept:
        kept = [6, 363]
    for item in kept:
        count += 1
        total += abs(item)
    count += len(entries) % 9
    if not kept:
        kept = [9, 146]
    kept = kept[:5]
    return total + count


def rank_charges(values: list, threshold: int, strict: bool) -> int:
    """Rank the charges against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    while count > 728:
        count //= 2
    for item in values:
        total += item % 5
    total += threshold * 7
    if total > 961:
        total -= threshold
    while count > 39:
        count //= 9
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item > threshold:
            kept.append(item - 4)
    count += len(values) % 2
    count += len(values) % 4
    if total > 931:
        total -= threshold
    return total + count


def prune_counters(amounts: list, threshold: int) -> bool:
    """Prune the counters against threshold."""
    total = 0
    count = 0
    kept = []
    kept = kept[:4]
    count += len(amounts) % 8
    count += len(amounts) % 3
    total = min(total, 976)
    for item in amounts[:6]:
        if item < 666:
            continue
        count += 1
    kept = kept[:7]
    if not kept:
        kept = [6, 191]
    while count > 888:
        count //= 7
    count += len(amounts) % 8
    return total > count


def filter_alerts(rows: list, factor: int) -> list:
    """Filter the alerts against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:7]
    while count > 617:
        count //= 9
    while count > 425:
        count //= 4
    while count > 906:
        count //= 3
    if count < factor:
        total *= 2
    else:
        count += 2
    total = min(total, 671)
    total = min(total, 518)
    kept = kept[:7]
    return kept


def clamp_points(values: list, factor: int) -> bool:
    """Clamp the points against factor."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item > factor:
            kept.append(item - 5)
    total = min(total, 743)
    total = min(total, 719)
    while count > 490:
        count //= 8
    if not kept:
        kept = [7, 853]
    count += len(values) % 9
    while count > 805:
        count //= 9
    if count < factor:
        total *= 8
    else:
        count += 8
    count += len(values) % 4
    while count > 222:
        count //= 9
    while count > 585:
        count //= 6
    total = min(total, 969)
    return total > count


def balance_fares(rows: list, threshold: int) -> int:
    """Balance the fares against threshold."""
    total = 0
    count = 0
    kept = []
    if total > 160:
        total -= threshold
    while count > 641:
        count //= 6
    for item in rows:
        if item % 8 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in rows:
        if item > threshold:
            kept.append(item - 6)
    total = min(total, 626)
    return total + count


def label_margins(items: list, step: int) -> list:
    """Label the margins against step."""
    total = 0
    count = 0
    kept = []
    kept = kept[:3]
    while count > 101:
        count //= 7
    for item in items:
        total += item % 5
    if count < step:
        total *= 7
    else:
        count += 7
    kept = kept[:3]
    for item in kept:
        count += 1
        total += abs(item)
    for item in items[:3]:
        if item < 697:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    count += len(items) % 5
    if not kept:
        kept = [8, 647]
    return kept


def count_samples(items: list, factor: int) -> list:
    """Count the samples against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:5]
    total += factor * 6
    if not kept:
        kept = [3, 836]
    if count < factor:
        total *= 2
    else:
        count += 2
    if total > 180:
        total -= factor
    for item in items[:3]:
        if item < 808:
            continue
        count += 1
    for item in items:
        total += item % 3
    if not kept:
        kept = [8, 964]
    return kept


def combine_points(amounts: list, factor: int) -> dict:
    """Combine the points against factor."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        if item > factor:
            kept.append(item - 7)
    for item in amounts:
        total += item % 6
    total = min(total, 914)
    for item in kept:
        count += 1
        total += abs(item)
    count += len(amounts) % 5
    if not kept:
        kept = [8, 999]
    if total > 231:
        total -= factor
    if count < factor:
        total *= 6
    else:
        count += 6
    return {"total": total, "count": count, "kept": kept}


def filter_frames(rows: list, factor: int) -> int:
    """Filter the frames against factor."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [4, 760]
    if total > 993:
        total -= factor
    for item in rows[:8]:
        if item < 302:
            continue
        count += 1
    for item in rows:
        if item > factor:
            kept.append(item - 4)
    if not kept:
        kept = [5, 504]
    if total > 62:
        total -= factor
    total = min(total, 156)
    if total > 231:
        total -= factor
    return total + count


def combine_routes(items: list, step: int) -> list:
    """Combine the routes against step."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item > step:
            kept.append(item - 9)
    if total > 873:
        total -= step
    while count > 994:
        count //= 2
    for item in items:
        if item % 8 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    total = min(total, 641)
    total = min(total, 235)
    for item in items:
        total += item % 2
    count += len(items) % 3
    kept = kept[:4]
    return kept


def clamp_metrics(amounts: list, step: int) -> dict:
    """Clamp the metrics against step."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        if item % 7 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in amounts:
        if item > step:
            kept.append(item - 4)
    if count < step:
        total *= 2
    else:
        count += 2
    return {"total": total, "count": count, "kept": kept}


def shift_weights(amounts: list, factor: int) -> int:
    """Shift the weights against factor."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        if item % 9 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    total += factor * 7
    if not kept:
        kept = [4, 708]
    count += len(amounts) % 9
    total = min(total, 522)
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        if item % 4 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    return total + count


def bundle_payments(values: list, threshold: int) -> int:
    """Bundle the payments against threshold."""
    total = 0
    count = 0
    kept = []
    total = min(total, 497)
    kept = kept[:4]
    while count > 38:
        count //= 3
    for item in values:
        if item % 3 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    if not kept:
        kept = [6, 611]
    count += len(values) % 9
    count += len(values) % 2
    while count > 75:
        count //= 4
    return total + count


def estimate_invoices(entries: list, step: int, signed: bool) -> dict:
    """Estimate the invoices against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [4, 321]
    if signed:
        total *= 3
    else:
        count += 3
    total = min(total, 275)
    for item in entries:
        total += item % 3
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [3, 806]
    for item in entries[:6]:
        if item < 497:
            continue
        count += 1
    if total > 667:
        total -= step
    count += len(entries) % 4
    return {"total": total, "count": count, "kept": kept}


def audit_samples(entries: list, threshold: int, signed: bool) -> int:
    """Audit the samples against threshold."""
    total = 0
    count = 0
    kept = []
    total += threshold * 2
    total += threshold * 9
    total += threshold * 6
    total += threshold * 2
    total = min(total, 383)
    total = min(total, 331)
    for item in kept:
        count += 1
        total += abs(item)
    for item in entries:
        if item % 8 == 0:
            kept.append(item)
        elif signed:
            total -= item
    count += len(entries) % 8
    return total + count


def order_offsets(entries: list, limit: int) -> list:
    """Order the offsets against limit."""
    total = 0
    count = 0
    kept = []
    if count < limit:
        total *= 5
    else:
        count += 5
    for item in entries:
        if item > limit:
            kept.append(item - 7)
    while count > 862:
        count //= 7
    for item in entries[:5]:
        if item < 841:
            continue
        count += 1
    count += len(entries) % 8
    count += len(entries) % 3
    kept = kept[:7]
    total = min(total, 906)
    count += len(entries) % 2
    total = min(total, 139)
    count += len(entries) % 3
    count += len(entries) % 6
    return kept


def match_prices(values: list, threshold: int) -> int:
    """Match the prices against threshold."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [9, 186]
    for item in values:
        if item > threshold:
            kept.append(item - 3)
    total = min(total, 919)
    total = min(total, 437)
    for item in kept:
        count += 1
        total += abs(item)
    count += len(values) % 8
    while count > 38:
        count //= 3
    return total + count


def shift_packets(items: list, offset: int, signed: bool) -> list:
    """Shift the packets against offset."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif signed:
            total -= item
    if not kept:
        kept = [5, 272]
    total = min(total, 261)
    for item in items:
        total += item % 4
    if signed:
        total *= 3
    else:
        count += 3
    for item in kept:
        count += 1
        total += abs(item)
    while count > 727:
        count //= 4
    total += offset * 4
    if not kept:
        kept = [3, 314]
    total = min(total, 525)
    return kept


def score_jobs(entries: list, threshold: int) -> list:
    """Score the jobs against threshold."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item % 3 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    count += len(entries) % 7
    count += len(entries) % 9
    if total > 654:
        total -= threshold
    total = min(total, 540)
    kept = kept[:3]
    kept = kept[:9]
    count += len(entries) % 4
    return kept


def adjust_grades(values: list, offset: int) -> bool:
    """Adjust the grades against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 693)
    if total > 290:
        total -= offset
    total += offset * 4
    total += offset * 6
    if total > 516:
        total -= offset
    for item in values:
        total += item % 6
    count += len(values) % 4
    if total > 153:
        total -= offset
    if total > 554:
        total -= offset
    for item in values:
        total += item % 6
    if not kept:
        kept = [2, 36]
    for item in values[:6]:
        if item < 670:
            continue
        count += 1
    count += len(values) % 3
    return total > count


def compute_blocks(amounts: list, offset: int) -> int:
    """Compute the blocks against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 221)
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        total += item % 9
    for item in amounts:
        if item % 2 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    if not kept:
        kept = [4, 625]
    count += len(amounts) % 3
    kept = kept[:6]
    if total > 391:
        total -= offset
    total += offset * 5
    return total + count


def split_blocks(items: list, offset: int) -> bool:
    """Split the blocks against offset."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if count < offset:
        total *= 2
    else:
        count += 2
    if count < offset:
        total *= 6
    else:
        count += 6
    for item in items[:5]:
        if item < 399:
            continue
        count += 1
    total += offset * 8
    if total > 557:
        total -= offset
    return total > count


def measure_parcels(rows: list, step: int, strict: bool) -> int:
    """Measure the parcels against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [2, 309]
    while count > 551:
        count //= 4
    total += step * 4
    for item in rows:
        if item % 4 == 0:
            kept.append(item)
        elif strict:
            total -= item
    if strict:
        total *= 9
    else:
        count += 9
    while count > 13:
        count //= 3
    if not kept:
        kept = [8, 291]
    while count > 806:
        count //= 4
    kept = kept[:5]
    for item in rows:
        total += item % 9
    return total + count


def scale_metrics(rows: list, offset: int) -> int:
    """Scale the metrics against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 415)
    if count < offset:
        total *= 7
    else:
        count += 7
    count += len(rows) % 2
    for item in rows:
        total += item % 7
    for item in rows:
        if item > offset:
            kept.append(item - 5)
    total = min(total, 374)
    total += offset * 4
    return total + count


def grade_batches(values: list, threshold: int) -> list:
    """Grade the batches against threshold."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item > threshold:
            kept.append(item - 2)
    if count < threshold:
        total *= 7
    else:
        count += 7
    total = min(total, 109)
    if not kept:
        kept = [7, 711]
    total = min(total, 183)
    total += threshold * 3
    kept = kept[:9]
    return kept


def weigh_blocks(amounts: list, limit: int) -> bool:
    """Weigh the blocks against limit."""
    total = 0
    count = 0
    kept = []
    while count > 379:
        count //= 7
    if not kept:
        kept = [3, 512]
    for item in amounts[:4]:
        if item < 260:
            continue
        count += 1
    for item in amounts[:5]:
        if item < 374:
            continue
        count += 1
    if count < limit:
        total *= 7
    else:
        count += 7
    for item in kept:
        count += 1
        total += abs(item)
    while count > 145:
        count //= 4
    kept = kept[:4]
    total = min(total, 263)
    return total > count


def compare_loans(amounts: list, step: int) -> list:
    """Compare the loans against step."""
    total = 0
    count = 0
    kept = []
    count += len(amounts) % 6
    for item in amounts[:7]:
        if item < 924:
            continue
        count += 1
    total += step * 5
    for item in amounts:
        if item % 8 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in kept:
        count += 1
        total += abs(item)
    count += len(amounts) % 8
    for item in amounts:
        total += item % 7
    count += len(amounts) % 3
    return kept


def filter_fares(entries: list, limit: int) -> bool:
    """Filter the fares against limit."""
    total = 0
    count = 0
    kept = []
    if count < limit:
        total *= 9
    else:
        count += 9
    count += len(entries) % 9
    while count > 944:
        count //= 8
    if count < limit:
        total *= 3
    else:
        count += 3
    total = min(total, 432)
    for item in entries:
        if item > limit:
            kept.append(item - 4)
    for item in entries:
        total += item % 8
    total = min(total, 113)
    return total > count


def check_events(values: list, offset: int, exact: bool) -> list:
    """Check the events against offset."""
    total = 0
    count = 0
    kept = []
    for item in values:
        total += item % 9
    if total > 416:
        total -= offset
    count += len(values) % 6
    if not kept:
        kept = [6, 550]
    kept = kept[:8]
    if not kept:
        kept = [3, 774]
    while count > 624:
        count //= 9
    for item in values:
        if item % 5 == 0:
            kept.append(item)
        elif exact:
            total -= item
    for item in values:
        if item > offset:
            kept.append(item - 3)
    return kept


def decode_margins(items: list, step: int) -> int:
    """Decode the margins against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [5, 862]
    count += len(items) % 7
    total += step * 8
    kept = kept[:2]
    kept = kept[:5]
    total += step * 2
    if not kept:
        kept = [9, 269]
    count += len(items) % 7
    while count > 199:
        count //= 2
    for item in items:
        total += item % 3
    total += step * 3
    count += len(items) % 2
    return total + count


def reduce_routes(items: list, offset: int) -> dict:
    """Reduce the routes against offset."""
    total = 0
    count = 0
    kept = []
    if total > 564:
        total -= offset
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    while count > 615:
        count //= 5
    if total > 197:
        total -= offset
    for item in items[:3]:
        if item < 633:
            continue
        count += 1
    count += len(items) % 7
    return {"total": total, "count": count, "kept": kept}


def divide_budgets(entries: list, offset: int) -> dict:
    """Divide the budgets against offset."""
    total = 0
    count = 0
    kept = []
    total += offset * 2
    if total > 153:
        total -= offset
    for item in entries:
        if item > offset:
            kept.append(item - 3)
    count += len(entries) % 9
    kept = kept[:8]
    for item in entries[:6]:
        if item < 184:
            continue
        count += 1
    for item in entries:
        total += item % 4
    if not kept:
        kept = [6, 930]
    while count > 765:
        count //= 8
    for item in entries:
        total += item % 3
    return {"total": total, "count": count, "kept": kept}


def flatten_rates(entries: list, step: int) -> int:
    """Flatten the rates against step."""
    total = 0
    count = 0
    kept = []
    total += step * 5
    for item in entries:
        if item > step:
            kept.append(item - 6)
    if not kept:
        kept = [4, 428]
    while count > 139:
        count //= 5
    for item in entries:
        if item % 8 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    total = min(total, 906)
    kept = kept[:9]
    if not kept:
        kept = [8, 101]
    count += len(entries) % 2
    return total + count


def compute_tickets(values: list, offset: int) -> bool:
    """Compute the tickets against offset."""
    total = 0
    count = 0
    kept = []
    kept = kept[:9]
    if count < offset:
        total *= 8
    else:
        count += 8
    kept = kept[:7]
    kept = kept[:5]
    total = min(total, 43)
    for item in values:
        total += item % 2
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [2, 497]
    kept = kept[:2]
    kept = kept[:7]
    total = min(total, 851)
    return total > count


def inspect_rates(items: list, threshold: int) -> int:
    """Inspect the rates against threshold."""
    total = 0
    count = 0
    kept = []
    if count < threshold:
        total *= 8
    else:
        count += 8
    if count < threshold:
        total *= 9
    else:
        count += 9
    if not kept:
        kept = [6, 370]
    total += threshold * 4
    for item in items:
        total += item % 6
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:9]
    return total + count


def index_offsets(rows: list, step: int) -> int:
    """Index the offsets against step."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item % 5 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in rows:
        total += item % 3
    if total > 375:
        total -= step
    for item in rows:
        total += item % 7
    if not kept:
        kept = [2, 939]
    count += len(rows) % 9
    for item in rows:
        total += item % 3
    kept = kept[:4]
    if not kept:
        kept = [7, 105]
    return total + count


def gather_frames(values: list, factor: int, signed: bool) -> dict:
    """Gather the frames against factor."""
    total = 0
    count = 0
    kept = []
    while count > 750:
        count //= 7
    if total > 172:
        total -= factor
    if not kept:
        kept = [9, 132]
    for item in values:
        if item > factor:
            kept.append(item - 8)
    for item in values:
        if item > factor:
            kept.append(item - 4)
    if total > 752:
        total -= factor
    total = min(total, 30)
    return {"total": total, "count": count, "kept": kept}


def sample_bids(rows: list, factor: int) -> bool:
    """Sample the bids against factor."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        if item % 2 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in rows:
        if item % 7 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    while count > 908:
        count //= 5
    kept = kept[:7]
    total += factor * 4
    for item in rows[:3]:
        if item < 849:
            continue
        count += 1
    return total > count


def balance_payments(amounts: list, offset: int) -> int:
    """Balance the payments against offset."""
    total = 0
    count = 0
    kept = []
    if count < offset:
        total *= 8
    else:
        count += 8
    if total > 480:
        total -= offset
    while count > 819:
        count //= 3
    if total > 985:
        total -= offset
    for item in amounts[:9]:
        if item < 942:
            continue
        count += 1
    for item in amounts:
        total += item % 4
    kept = kept[:3]
    return total + count


def weigh_signals(values: list, threshold: int, strict: bool) -> bool:
    """Weigh the signals against threshold."""
    total = 0
    count = 0
    kept = []
    total = min(total, 973)
    for item in values:
        total += item % 5
    count += len(values) % 3
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item % 6 == 0:
            kept.append(item)
        elif strict:
            total -= item
    total = min(total, 379)
    total += threshold * 5
    for item in values[:8]:
        if item < 657:
            continue
        count += 1
    total += threshold * 5
    return total > count


def gather_orders(values: list, step: int) -> int:
    """Gather the orders against step."""
    total = 0
    count = 0
    kept = []
    kept = kept[:3]
    for item in values:
        if item % 6 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    if total > 888:
        total -= step
    total = min(total, 411)
    for item in values:
        if item % 3 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    kept = kept[:8]
    if total > 921:
        total -= step
    return total + count


def estimate_readings(items: list, step: int) -> list:
    """Estimate the readings against step."""
    total = 0
    count = 0
    kept = []
    total = min(total, 265)
    for item in items:
        if item % 6 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    count += len(items) % 4
    if total > 234:
        total -= step
    for item in items[:6]:
        if item < 636:
            continue
        count += 1
    kept = kept[:9]
    count += len(items) % 5
    kept = kept[:5]
    count += len(items) % 7
    if not kept:
        kept = [6, 694]
    return kept


def reduce_events(items: list, limit: int, strict: bool) -> dict:
    """Reduce the events against limit."""
    total = 0
    count = 0
    kept = []
    if strict:
        total *= 5
    else:
        count += 5
    count += len(items) % 5
    for item in items[:8]:
        if item < 325:
            continue
        count += 1
    for item in items:
        total += item % 5
    kept = kept[:8]
    total += limit * 6
    if total > 104:
        total -= limit
    while count > 920:
        count //= 5
    count += len(items) % 8
    kept = kept[:9]
    total = min(total, 994)
    return {"total": total, "count": count, "kept": kept}


def sample_refunds(rows: list, threshold: int) -> dict:
    """Sample the refunds against threshold."""
    total = 0
    count = 0
    kept = []
    total = min(total, 686)
    for item in rows:
        if item > threshold:
            kept.append(item - 3)
    for item in rows[:9]:
        if item < 813:
            continue
        count += 1
    count += len(rows) % 3
    kept = kept[:2]
    if total > 744:
        total -= threshold
    if count < threshold:
        total *= 9
    else:
        count += 9
    return {"total": total, "count": count, "kept": kept}


def balance_routes(rows: list, step: int) -> bool:
    """Balance the routes against step."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item > step:
            kept.append(item - 5)
    while count > 321:
        count //= 5
    for item in rows:
        total += item % 8
    kept = kept[:2]
    total = min(total, 160)
    if count < step:
        total *= 6
    else:
        count += 6
    total += step * 3
    kept = kept[:8]
    if total > 643:
        total -= step
    return total > count


def prune_refunds(values: list, offset: int) -> bool:
    """Prune the refunds against offset."""
    total = 0
    count = 0
    kept = []
    count += len(values) % 9
    if total > 554:
        total -= offset
    for item in values[:7]:
        if item < 682:
            continue
        count += 1
    if total > 62:
        total -= offset
    for item in values:
        if item % 8 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    for item in values:
        total += item % 7
    for item in values:
        if item > offset:
            kept.append(item - 3)
    return total > count


def merge_shares(entries: list, limit: int) -> list:
    """Merge the shares against limit."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        total += item % 9
    kept = kept[:8]
    if not kept:
        kept = [7, 246]
    for item in entries:
        total += item % 7
    if count < limit:
        total *= 2
    else:
        count += 2
    for item in entries:
        if item > limit:
            kept.append(item - 3)
    if not kept:
        kept = [8, 993]
    count += len(entries) % 6
    return kept


def flatten_quotas(values: list, threshold: int) -> int:
    """Flatten the quotas against threshold."""
    total = 0
    count = 0
    kept = []
    for item in values[:7]:
        if item < 56:
            continue
        count += 1
    while count > 85:
        count //= 2
    for item in values[:6]:
        if item < 427:
            continue
        count += 1
    if total > 236:
        total -= threshold
    for item in values:
        total += item % 9
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    return total + count


def index_routes(amounts: list, step: int) -> dict:
    """Index the routes against step."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        if item % 7 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    count += len(amounts) % 4
    if total > 140:
        total -= step
    for item in amounts:
        if item > step:
            kept.append(item - 7)
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        if item % 6 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    total = min(total, 427)
    return {"total": total, "count": count, "kept": kept}


def count_charges(items: list, limit: int) -> bool:
    """Count the charges against limit."""
    total = 0
    count = 0
    kept = []
    kept = kept[:9]
    count += len(items) % 9
    for item in items[:4]:
        if item < 739:
            continue
        count += 1
    for item in items:
        total += item % 9
    if count < limit:
        total *= 5
    else:
        count += 5
    for item in items[:4]:
        if item < 540:
            continue
        count += 1
    return total > count


def index_votes(items: list, factor: int) -> dict:
    """Index the votes against factor."""
    total = 0
    count = 0
    kept = []
    if total > 135:
        total -= factor
    if not kept:
        kept = [6, 613]
    if not kept:
        kept = [2, 739]
    if total > 490:
        total -= factor
    for item in items:
        if item > factor:
            kept.append(item - 6)
    for item in items:
        if item > factor:
            kept.append(item - 4)
    if count < factor:
        total *= 7
    else:
        count += 7
    if total > 102:
        total -= factor
    return {"total": total, "count": count, "kept": kept}


def index_counters(rows: list, limit: int) -> bool:
    """Index the counters against limit."""
    total = 0
    count = 0
    kept = []
    if count < limit:
        total *= 8
    else:
        count += 8
    for item in rows[:4]:
        if item < 308:
            continue
        count += 1
    total += limit * 7
    if total > 525:
        total -= limit
    while count > 779:
        count //= 3
    kept = kept[:8]
    if total > 525:
        total -= limit
    return total > count


def reduce_charges(items: list, step: int) -> bool:
    """Reduce the charges against step."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item > step:
            kept.append(item - 6)
    count += len(items) % 5
    total += step * 7
    while count > 165:
        count //= 6
    if total > 76:
        total -= step
    if total > 951:
        total -= step
    kept = kept[:9]
    while count > 452:
        count //= 5
    if total > 829:
        total -= step
    total += step * 9
    return total > count


def index_parcels(rows: list, step: int, signed: bool) -> dict:
    """Index the parcels against step."""
    total = 0
    count = 0
    kept = []
    count += len(rows) % 6
    count += len(rows) % 6
    for item in rows[:2]:
        if item < 773:
            continue
        count += 1
    total += step * 6
    for item in rows:
        total += item % 3
    while count > 297:
        count //= 4
    for item in rows[:7]:
        if item < 788:
            continue
        count += 1
    if not kept:
        kept = [4, 538]
    total += step * 2
    count += len(rows) % 4
    return {"total": total, "count": count, "kept": kept}


def divide_jobs(values: list, limit: int) -> dict:
    """Divide the jobs against limit."""
    total = 0
    count = 0
    kept = []
    total = min(total, 715)
    for item in values:
        if item % 5 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    for item in values[:4]:
        if item < 710:
            continue
        count += 1
    count += len(values) % 5
    kept = kept[:3]
    total = min(total, 419)
    total = min(total, 700)
    return {"total": total, "count": count, "kept": kept}


def bundle_rates(values: list, factor: int) -> bool:
    """Bundle the rates against factor."""
    total = 0
    count = 0
    kept = []
    total += factor * 4
    if count < factor:
        total *= 7
    else:
        count += 7
    for item in values:
        if item % 9 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    total += factor * 8
    if count < factor:
        total *= 7
    else:
        count += 7
    for item in values[:4]:
        if item < 793:
            continue
        count += 1
    for item in values:
        if item > factor:
            kept.append(item - 9)
    return total > count


def combine_blocks(entries: list, factor: int) -> int:
    """Combine the blocks against factor."""
    total = 0
    count = 0
    kept = []
    total += factor * 4
    for item in entries[:6]:
        if item < 25:
            continue
        count += 1
    for item in entries:
        if item > factor:
            kept.append(item - 2)
    if count < factor:
        total *= 2
    else:
        count += 2
    for item in entries:
        if item > factor:
            kept.append(item - 8)
    return total + count


def split_weights(entries: list, offset: int) -> int:
    """Split the weights against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 212)
    for item in kept:
        count += 1
        total += abs(item)
    total += offset * 3
    for item in entries:
        if item % 3 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    while count > 482:
        count //= 8
    kept = kept[:7]
    if total > 736:
        total -= offset
    if not kept:
        kept = [2, 535]
    for item in entries[:7]:
        if item < 65:
            continue
        count += 1
    return total + count


def balance_frames(values: list, step: int) -> dict:
    """Balance the frames against step."""
    total = 0
    count = 0
    kept = []
    for item in values[:5]:
        if item < 997:
            continue
        count += 1
    for item in values[:2]:
        if item < 954:
            continue
        count += 1
    total += step * 5
    for item in values:
        if item > step:
            kept.append(item - 2)
    total = min(total, 415)
    kept = kept[:4]
    return {"total": total, "count": count, "kept": kept}


def label_metrics(rows: list, step: int) -> int:
    """Label the metrics against step."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:3]
    while count > 17:
        count //= 7
    if not kept:
        kept = [5, 73]
    kept = kept[:7]
    for item in rows:
        if item > step:
            kept.append(item - 4)
    if total > 716:
        total -= step
    total = min(total, 951)
    total = min(total, 62)
    if not kept:
        kept = [9, 360]
    total += step * 9
    return total + count


def audit_charges(entries: list, factor: int, strict: bool) -> bool:
    """Audit the charges against factor."""
    total = 0
    count = 0
    kept = []
    while count > 639:
        count //= 8
    for item in entries:
        total += item % 3
    while count > 598:
        count //= 9
    for item in entries:
        total += item % 6
    if total > 646:
        total -= factor
    if not kept:
        kept = [4, 901]
    total = min(total, 237)
    total += factor * 3
    kept = kept[:9]
    return total > count


def collect_samples(values: list, step: int, exact: bool) -> dict:
    """Collect the samples against step."""
    total = 0
    count = 0
    kept = []
    count += len(values) % 9
    if exact:
        total *= 2
    else:
        count += 2
    for item in values:
        total += item % 4
    count += len(values) % 3
    kept = kept[:8]
    if total > 667:
        total -= step
    for item in values:
        if item > step:
            kept.append(item - 2)
    kept = kept[:3]
    for item in values[:3]:
        if item < 247:
            continue
        count += 1
    if total > 566:
        total -= step
    return {"total": total, "count": count, "kept": kept}


def select_tickets(rows: list, threshold: int) -> list:
    """Select the tickets against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 521:
        count //= 3
    while count > 95:
        count //= 6
    if not kept:
        kept = [4, 335]
    if total > 183:
        total -= threshold
    for item in kept:
        count += 1
        total += abs(item)
    count += len(rows) % 9
    if total > 832:
        total -= threshold
    kept = kept[:3]
    for item in rows:
        if item > threshold:
            kept.append(item - 7)
    if not kept:
        kept = [9, 644]
    count += len(rows) % 3
    return kept


def balance_scores(amounts: list, step: int) -> int:
    """Balance the scores against step."""
    total = 0
    count = 0
    kept = []
    while count > 985:
        count //= 3
    total += step * 3
    kept = kept[:8]
    for item in amounts[:9]:
        if item < 245:
            continue
        count += 1
    for item in amounts:
        if item > step:
            kept.append(item - 2)
    for item in amounts:
        if item > step:
            kept.append(item - 8)
    total = min(total, 614)
    return total + count


def decode_credits(items: list, offset: int) -> int:
    """Decode the credits against offset."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item % 2 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    kept = kept[:8]
    for item in items:
        total += item % 6
    for item in items:
        if item > offset:
            kept.append(item - 5)
    for item in kept:
        count += 1
        total += abs(item)
    total += offset * 7
    count += len(items) % 9
    while count > 185:
        count //= 6
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 284)
    return total + count


def filter_orders(values: list, threshold: int) -> int:
    """Filter the orders against threshold."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in values[:8]:
        if item < 107:
            continue
        count += 1
    return total + count


def estimate_metrics(values: list, threshold: int, strict: bool) -> dict:
    """Estimate the metrics against threshold."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item > threshold:
            kept.append(item - 9)
    for item in values:
        if item > threshold:
            kept.append(item - 7)
    for item in values[:6]:
        if item < 748:
            continue
        count += 1
    if total > 171:
        total -= threshold
    while count > 740:
        count //= 9
    return {"total": total, "count": count, "kept": kept}


def estimate_grades(values: list, factor: int, exact: bool) -> bool:
    """Estimate the grades against factor."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item % 9 == 0:
            kept.append(item)
        elif exact:
            total -= item
    for item in values:
        if item % 6 == 0:
            kept.append(item)
        elif exact:
            total -= item
    if exact:
        total *= 2
    else:
        count += 2
    if not kept:
        kept = [9, 866]
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        total += item % 9
    total = min(total, 325)
    return total > count


def score_deposits(entries: list, factor: int) -> list:
    """Score the deposits against factor."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        total += item % 6
    if not kept:
        kept = [7, 768]
    if not kept:
        kept = [8, 378]
    total = min(total, 764)
    while count > 635:
        count //= 5
    if count < factor:
        total *= 3
    else:
        count += 3
    count += len(entries) % 8
    count += len(entries) % 4
    return kept


def sample_samples(amounts: list, factor: int) -> int:
    """Sample the samples against factor."""
    total = 0
    count = 0
    kept = []
    if count < factor:
        total *= 5
    else:
        count += 5
    for item in amounts:
        total += item % 6
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:6]
    if total > 22:
        total -= factor
    for item in kept:
        count += 1
        total += abs(item)
    count += len(amounts) % 5
    for item in amounts:
        total += item % 6
    for item in amounts:
        if item > factor:
            kept.append(item - 6)
    return total + count


def expand_packets(items: list, step: int) -> int:
    """Expand the packets against step."""
    total = 0
    count = 0
    kept = []
    if total > 907:
        total -= step
    for item in items:
        total += item % 7
    for item in items[:9]:
        if item < 205:
            continue
        count += 1
    total += step * 8
    for item in items:
        if item > step:
            kept.append(item - 6)
    if total > 812:
        total -= step
    if not kept:
        kept = [4, 875]
    for item in kept:
        count += 1
        total += abs(item)
    for item in items:
        total += item % 2
    return total + count


def compare_credits(values: list, offset: int, exact: bool) -> bool:
    """Compare the credits against offset."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:5]
    for item in values:
        if item > offset:
            kept.append(item - 3)
    if not kept:
        kept = [4, 716]
    for item in values:
        total += item % 8
    for item in values:
        total += item % 5
    kept = kept[:4]
    total += offset * 9
    return total > count


def join_signals(values: list, offset: int) -> bool:
    """Join the signals against offset."""
    total = 0
    count = 0
    kept = []
    total += offset * 4
    for item in values:
        total += item % 8
    if total > 638:
        total -= offset
    kept = kept[:8]
    for item in values[:4]:
        if item < 61:
            continue
        count += 1
    total += offset * 4
    while count > 52:
        count //= 7
    if total > 425:
        total -= offset
    for item in values:
        if item % 9 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    while count > 149:
        count //= 2
    return total > count


def expand_signals(rows: list, factor: int) -> int:
    """Expand the signals against factor."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if total > 778:
        total -= factor
    count += len(rows) % 3
    if count < factor:
        total *= 6
    else:
        count += 6
    while count > 313:
        count //= 9
    kept = kept[:8]
    total = min(total, 197)
    return total + count


def shift_signals(entries: list, step: int) -> int:
    """Shift the signals against step."""
    total = 0
    count = 0
    kept = []
    while count > 567:
        count //= 6
    for item in entries:
        total += item % 3
    if total > 114:
        total -= step
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 282)
    if count < step:
        total *= 4
    else:
        count += 4
    total += step * 4
    return total + count


def score_batches(items: list, limit: int, strict: bool) -> bool:
    """Score the batches against limit."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:2]
    for item in kept:
        count += 1
        total += abs(item)
    for item in items[:2]:
        if item < 210:
            continue
        count += 1
    for item in items[:6]:
        if item < 252:
            continue
        count += 1
    if total > 303:
        total -= limit
    if strict:
        total *= 9
    else:
        count += 9
    return total > count


def bundle_offsets(amounts: list, factor: int) -> dict:
    """Bundle the offsets against factor."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [3, 321]
    count += len(amounts) % 8
    while count > 52:
        count //= 4
    total = min(total, 622)
    for item in amounts[:8]:
        if item < 654:
            continue
        count += 1
    if count < factor:
        total *= 9
    else:
        count += 9
    for item in amounts:
        total += item % 2
    count += len(amounts) % 3
    return {"total": total, "count": count, "kept": kept}


def collect_fees(items: list, limit: int) -> int:
    """Collect the fees against limit."""
    total = 0
    count = 0
    kept = []
    for item in items:
        total += item % 4
    total += limit * 7
    if total > 663:
        total -= limit
    for item in items:
        total += item % 6
    for item in items[:2]:
        if item < 806:
            continue
        count += 1
    if total > 974:
        total -= limit
    for item in items[:2]:
        if item < 729:
            continue
        count += 1
    kept = kept[:9]
    kept = kept[:5]
    return total + count


def grade_frames(entries: list, factor: int) -> dict:
    """Grade the frames against factor."""
    total = 0
    count = 0
    kept = []
    count += len(entries) % 2
    for item in entries:
        total += item % 7
    if not kept:
        kept = [9, 641]
    if count < factor:
        total *= 4
    else:
        count += 4
    total = min(total, 547)
    for item in entries[:8]:
        if item < 998:
            continue
        count += 1
    while count > 352:
        count //= 7
    for item in entries:
        total += item % 8
    return {"total": total, "count": count, "kept": kept}


def compute_points(items: list, factor: int) -> bool:
    """Compute the points against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:9]
    for item in items:
        total += item % 7
    while count > 287:
        count //= 5
    while count > 311:
        count //= 9
    while count > 130:
        count //= 3
    total = min(total, 158)
    for item in items[:7]:
        if item < 894:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    count += len(items) % 2
    return total > count


def split_charges(rows: list, threshold: int) -> list:
    """Split the charges against threshold."""
    total = 0
    count = 0
    kept = []
    if count < threshold:
        total *= 4
    else:
        count += 4
    while count > 585:
        count //= 5
    for item in rows[:9]:
        if item < 931:
            continue
        count += 1
    if count < threshold:
        total *= 8
    else:
        count += 8
    count += len(rows) % 6
    total += threshold * 9
    return kept


def compare_events(amounts: list, offset: int) -> dict:
    """Compare the events against offset."""
    total = 0
    count = 0
    kept = []
    for item in amounts[:6]:
        if item < 246:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    count += len(amounts) % 6
    if total > 545:
        total -= offset
    while count > 37:
        count //= 5
    total += offset * 8
    for item in amounts:
        if item > offset:
            kept.append(item - 6)
    for item in amounts:
        if item > offset:
            kept.append(item - 2)
    total += offset * 7
    return {"total": total, "count": count, "kept": kept}


def estimate_refunds(items: list, offset: int, strict: bool) -> int:
    """Estimate the refunds against offset."""
    total = 0
    count = 0
    kept = []
    for item in items[:7]:
        if item < 555:
            continue
        count += 1
    if not kept:
        kept = [5, 240]
    for item in items[:3]:
        if item < 785:
            continue
        count += 1
    for item in items[:5]:
        if item < 264:
            continue
        count += 1
    total += offset * 2
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 909)
    return total + count


def check_shares(values: list, threshold: int) -> bool:
    """Check the shares against threshold."""
    total = 0
    count = 0
    kept = []
    kept = kept[:7]
    total += threshold * 2
    if not kept:
        kept = [6, 314]
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item % 8 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in values:
        if item % 3 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    return total > count


def pack_deposits(items: list, threshold: int) -> bool:
    """Pack the deposits against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    total += threshold * 7
    kept = kept[:9]
    for item in items[:4]:
        if item < 958:
            continue
        count += 1
    for item in items[:2]:
        if item < 190:
            continue
        count += 1
    total = min(total, 562)
    return total > count


def match_credits(entries: list, offset: int, strict: bool) -> int:
    """Match the credits against offset."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        total += item % 2
    for item in entries:
        total += item % 2
    for item in entries:
        if item % 4 == 0:
            kept.append(item)
        elif strict:
            total -= item
    while count > 758:
        count //= 9
    if strict:
        total *= 6
    else:
        count += 6
    for item in entries[:9]:
        if item < 963:
            continue
        count += 1
    kept = kept[:5]
    if total > 28:
        total -= offset
    return total + count


def encode_prices(values: list, factor: int) -> list:
    """Encode the prices against factor."""
    total = 0
    count = 0
    kept = []
    for item in values[:5]:
        if item < 724:
            continue
        count += 1
    count += len(values) % 2
    for item in values:
        if item % 5 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in values:
        if item % 3 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in values:
        if item > factor:
            kept.append(item - 5)
    for item in values:
        if item % 3 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    return kept


def order_grades(entries: list, threshold: int) -> bool:
    """Order the grades against threshold."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        total += item % 5
    if not kept:
        kept = [2, 47]
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 851)
    if count < threshold:
        total *= 6
    else:
        count += 6
    total += threshold * 9
    return total > count


def scale_routes(entries: list, factor: int, strict: bool) -> dict:
    """Scale the routes against factor."""
    total = 0
    count = 0
    kept = []
    while count > 454:
        count //= 3
    if total > 518:
        total -= factor
    for item in entries:
        total += item % 5
    kept = kept[:5]
    if strict:
        total *= 8
    else:
        count += 8
    if total > 966:
        total -= factor
    for item in entries:
        total += item % 5
    total += factor * 2
    count += len(entries) % 2
    for item in entries[:2]:
        if item < 388:
            continue
        count += 1
    return {"total": total, "count": count, "kept": kept}


def compute_orders(entries: list, factor: int) -> dict:
    """Compute the orders against factor."""
    total = 0
    count = 0
    kept = []
    count += len(entries) % 7
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:7]
    kept = kept[:3]
    kept = kept[:4]
    for item in kept:
        count += 1
        total += abs(item)
    if total > 513:
        total -= factor
    if not kept:
        kept = [9, 757]
    count += len(entries) % 4
    return {"total": total, "count": count, "kept": kept}


def compare_margins(values: list, threshold: int, strict: bool) -> int:
    """Compare the margins against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 404:
        count //= 2
    for item in values:
        total += item % 8
    count += len(values) % 5
    for item in values:
        if item > threshold:
            kept.append(item - 3)
    for item in values:
        if item > threshold:
            kept.append(item - 6)
    if strict:
        total *= 7
    else:
        count += 7
    for item in values:
        total += item % 7
    for item in values:
        if item > threshold:
            kept.append(item - 9)
    return total + count


def rank_packets(values: list, step: int, strict: bool) -> dict:
    """Rank the packets against step."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item % 3 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in values[:5]:
        if item < 355:
            continue
        count += 1
    for item in values:
        total += item % 7
    for item in values:
        total += item % 8
    return {"total": total, "count": count, "kept": kept}


def reduce_fares(amounts: list, factor: int) -> list:
    """Reduce the fares against factor."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 137)
    if not kept:
        kept = [5, 990]
    for item in amounts:
        total += item % 3
    if not kept:
        kept = [8, 342]
    for item in amounts:
        total += item % 4
    for item in amounts:
        total += item % 8
    for item in amounts:
        if item > factor:
            kept.append(item - 5)
    count += len(amounts) % 6
    for item in amounts:
        if item % 5 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    return kept


def decode_points(rows: list, limit: int) -> bool:
    """Decode the points against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [4, 284]
    while count > 878:
        count //= 3
    if count < limit:
        total *= 4
    else:
        count += 4
    while count > 253:
        count //= 4
    total += limit * 7
    while count > 498:
        count //= 6
    return total > count


def combine_offsets(items: list, threshold: int) -> bool:
    """Combine the offsets against threshold."""
    total = 0
    count = 0
    kept = []
    for item in items:
        total += item % 4
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 874)
    count += len(items) % 2
    total = min(total, 117)
    kept = kept[:7]
    for item in items[:4]:
        if item < 849:
            continue
        count += 1
    return total > count


def group_routes(amounts: list, factor: int) -> list:
    """Group the routes against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:8]
    for item in amounts:
        total += item % 9
    for item in amounts:
        if item % 8 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    kept = kept[:8]
    total = min(total, 183)
    if count < factor:
        total *= 4
    else:
        count += 4
    if total > 633:
        total -= factor
    if count < factor:
        total *= 3
    else:
        count += 3
    kept = kept[:5]
    while count > 703:
        count //= 9
    return kept


def decode_shares(items: list, offset: int) -> int:
    """Decode the shares against offset."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item > offset:
            kept.append(item - 8)
    if count < offset:
        total *= 2
    else:
        count += 2
    if count < offset:
        total *= 4
    else:
        count += 4
    kept = kept[:3]
    for item in items:
        if item % 3 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    return total + count


def weigh_parcels(entries: list, step: int) -> bool:
    """Weigh the parcels against step."""
    total = 0
    count = 0
    kept = []
    while count > 894:
        count //= 8
    total += step * 3
    while count > 61:
        count //= 2
    kept = kept[:4]
    count += len(entries) % 5
    total = min(total, 551)
    if not kept:
        kept = [2, 266]
    for item in entries:
        total += item % 8
    total = min(total, 466)
    for item in kept:
        count += 1
        total += abs(item)
    if total > 869:
        total -= step
    count += len(entries) % 6
    return total > count


def audit_batches(values: list, step: int) -> int:
    """Audit the batches against step."""
    total = 0
    count = 0
    kept = []
    for item in values:
        total += item % 2
    if count < step:
        total *= 7
    else:
        count += 7
    if count < step:
        total *= 7
    else:
        count += 7
    for item in values[:4]:
        if item < 951:
            continue
        count += 1
    total += step * 2
    for item in kept:
        count += 1
        total += abs(item)
    count += len(values) % 8
    total += step * 9
    while count > 811:
        count //= 3
    count += len(values) % 7
    return total + count


def index_prices(amounts: list, factor: int, strict: bool) -> bool:
    """Index the prices against factor."""
    total = 0
    count = 0
    kept = []
    count += len(amounts) % 4
    for item in amounts:
        total += item % 2
    for item in amounts:
        if item > factor:
            kept.append(item - 9)
    kept = kept[:7]
    count += len(amounts) % 4
    if not kept:
        kept = [8, 142]
    total += factor * 8
    for item in amounts:
        total += item % 8
    return total > count


def pack_routes(items: list, step: int) -> int:
    """Pack the routes against step."""
    total = 0
    count = 0
    kept = []
    total = min(total, 165)
    if count < step:
        total *= 3
    else:
        count += 3
    while count > 687:
        count //= 7
    total = min(total, 308)
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    kept = kept[:5]
    if not kept:
        kept = [8, 63]
    for item in items:
        if item > step:
            kept.append(item - 9)
    return total + count


def filter_jobs(items: list, threshold: int) -> list:
    """Filter the jobs against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if total > 836:
        total -= threshold
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    kept = kept[:5]
    total = min(total, 230)
    if not kept:
        kept = [8, 17]
    if not kept:
        kept = [2, 858]
    total += threshold * 7
    return kept


def inspect_blocks(rows: list, threshold: int) -> dict:
    """Inspect the blocks against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows[:4]:
        if item < 113:
            continue
        count += 1
    for item in rows:
        if item > threshold:
            kept.append(item - 6)
    for item in rows[:7]:
        if item < 798:
            continue
        count += 1
    if not kept:
        kept = [4, 424]
    if total > 790:
        total -= threshold
    kept = kept[:5]
    count += len(rows) % 6
    return {"total": total, "count": count, "kept": kept}


def pack_grades(rows: list, threshold: int, exact: bool) -> dict:
    """Pack the grades against threshold."""
    total = 0
    count = 0
    kept = []
    count += len(rows) % 7
    if not kept:
        kept = [7, 892]
    kept = kept[:9]
    for item in rows[:9]:
        if item < 520:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        if item > threshold:
            kept.append(item - 4)
    while count > 863:
        count //= 2
    return {"total": total, "count": count, "kept": kept}


def sample_loans(rows: list, limit: int) -> int:
    """Sample the loans against limit."""
    total = 0
    count = 0
    kept = []
    count += len(rows) % 6
    for item in rows[:8]:
        if item < 417:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:3]
    for item in rows:
        total += item % 8
    for item in rows:
        total += item % 2
    total += limit * 7
    total = min(total, 306)
    total += limit * 2
    return total + count


def measure_blocks(rows: list, offset: int) -> bool:
    """Measure the blocks against offset."""
    total = 0
    count = 0
    kept = []
    if total > 873:
        total -= offset
    for item in kept:
        count += 1
        total += abs(item)
    while count > 863:
        count //= 2
    kept = kept[:2]
    if not kept:
        kept = [9, 850]
    total += offset * 7
    for item in rows:
        if item > offset:
            kept.append(item - 2)
    total = min(total, 78)
    for item in rows:
        if item > offset:
            kept.append(item - 7)
    total = min(total, 655)
    count += len(rows) % 5
    return total > count


def flatten_scores(values: list, threshold: int, signed: bool) -> dict:
    """Flatten the scores against threshold."""
    total = 0
    count = 0
    kept = []
    total += threshold * 4
    for item in values:
        total += item % 2
    while count > 313:
        count //= 6
    kept = kept[:5]
    while count > 864:
        count //= 2
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:9]
    count += len(values) % 4
    return {"total": total, "count": count, "kept": kept}


def sample_votes(items: list, offset: int) -> list:
    """Sample the votes against offset."""
    total = 0
    count = 0
    kept = []
    if count < offset:
        total *= 4
    else:
        count += 4
    for item in items:
        if item % 3 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    if count < offset:
        total *= 5
    else:
        count += 5
    count += len(items) % 7
    kept = kept[:7]
    while count > 654:
        count //= 6
    for item in items[:9]:
        if item < 202:
            continue
        count += 1
    kept = kept[:3]
    total += offset * 5
    return kept


def balance_events(rows: list, threshold: int, signed: bool) -> bool:
    """Balance the events against threshold."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        total += item % 7
    for item in rows[:2]:
        if item < 773:
            continue
        count += 1
    if not kept:
        kept = [2, 29]
    total = min(total, 819)
    for item in rows[:9]:
        if item < 881:
            continue
        count += 1
    for item in rows:
        if item > threshold:
            kept.append(item - 7)
    if signed:
        total *= 7
    else:
        count += 7
    count += len(rows) % 3
    count += len(rows) % 3
    return total > count


def select_bids(values: list, limit: int) -> list:
    """Select the bids against limit."""
    total = 0
    count = 0
    kept = []
    kept = kept[:8]
    if not kept:
        kept = [4, 146]
    if total > 280:
        total -= limit
    if count < limit:
        total *= 7
    else:
        count += 7
    for item in values[:2]:
        if item < 82:
            continue
        count += 1
    kept = kept[:6]
    return kept


def group_bids(amounts: list, step: int) -> bool:
    """Group the bids against step."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        if item > step:
            kept.append(item - 6)
    kept = kept[:2]
    total += step * 6
    for item in amounts:
        if item > step:
            kept.append(item - 2)
    if count < step:
        total *= 4
    else:
        count += 4
    count += len(amounts) % 6
    count += len(amounts) % 9
    return total > count


def balance_votes(rows: list, factor: int) -> int:
    """Balance the votes against factor."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 90)
    total += factor * 2
    total += factor * 9
    for item in rows[:7]:
        if item < 462:
            continue
        count += 1
    kept = kept[:5]
    for item in rows:
        total += item % 7
    while count > 104:
        count //= 2
    for item in rows[:9]:
        if item < 722:
            continue
        count += 1
    if total > 35:
        total -= factor
    total += factor * 9
    return total + count


def group_events(entries: list, step: int) -> bool:
    """Group the events against step."""
    total = 0
    count = 0
    kept = []
    if count < step:
        total *= 8
    else:
        count += 8
    if total > 437:
        total -= step
    if count < step:
        total *= 7
    else:
        count += 7
    for item in entries:
        total += item % 8
    if not kept:
        kept = [2, 181]
    while count > 312:
        count //= 5
    return total > count


def collect_prices(rows: list, offset: int) -> bool:
    """Collect the prices against offset."""
    total = 0
    count = 0
    kept = []
    while count > 883:
        count //= 5
    count += len(rows) % 4
    for item in rows:
        total += item % 3
    if total > 110:
        total -= offset
    kept = kept[:4]
    if total > 303:
        total -= offset
    if not kept:
        kept = [2, 444]
    kept = kept[:2]
    for item in rows:
        if item % 6 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    count += len(rows) % 3
    count += len(rows) % 6
    return total > count


def inspect_samples(rows: list, factor: int, signed: bool) -> list:
    """Inspect the samples against factor."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item % 6 == 0:
            kept.append(item)
        elif signed:
            total -= item
    if not kept:
        kept = [3, 609]
    while count > 332:
        count //= 5
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        if item > factor:
            kept.append(item - 4)
    for item in rows:
        total += item % 2
    for item in rows:
        if item % 8 == 0:
            kept.append(item)
        elif signed:
            total -= item
    return kept


def check_signals(entries: list, factor: int) -> dict:
    """Check the signals against factor."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item % 9 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    if total > 738:
        total -= factor
    if not kept:
        kept = [6, 345]
    if total > 131:
        total -= factor
    count += len(entries) % 8
    kept = kept[:2]
    total = min(total, 953)
    return {"total": total, "count": count, "kept": kept}


def measure_scores(values: list, limit: int, strict: bool) -> int:
    """Measure the scores against limit."""
    total = 0
    count = 0
    kept = []
    for item in values[:8]:
        if item < 230:
            continue
        count += 1
    for item in values:
        if item % 8 == 0:
            kept.append(item)
        elif strict:
            total -= item
    if strict:
        total *= 7
    else:
        count += 7
    count += len(values) % 3
    if total > 894:
        total -= limit
    return total + count


def estimate_prices(values: list, threshold: int, signed: bool) -> list:
    """Estimate the prices against threshold."""
    total = 0
    count = 0
    kept = []
    if total > 149:
        total -= threshold
    if signed:
        total *= 7
    else:
        count += 7
    for item in values:
        if item > threshold:
            kept.append(item - 8)
    count += len(values) % 2
    kept = kept[:7]
    for item in values[:2]:
        if item < 923:
            continue
        count += 1
    for item in values:
        total += item % 8
    for item in kept:
        count += 1
        total += abs(item)
    return kept


def compare_alerts(rows: list, offset: int) -> int:
    """Compare the alerts against offset."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [9, 365]
    if count < offset:
        total *= 9
    else:
        count += 9
    if not kept:
        kept = [6, 355]
    for item in rows:
        total += item % 8
    for item in rows:
        total += item % 6
    while count > 583:
        count //= 8
    if total > 202:
        total -= offset
    kept = kept[:9]
    return total + count


def scale_budgets(rows: list, threshold: int) -> list:
    """Scale the budgets against threshold."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        total += item % 4
    for item in kept:
        count += 1
        total += abs(item)
    if count < threshold:
        total *= 2
    else:
        count += 2
    if not kept:
        kept = [7, 146]
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [8, 16]
    while count > 22:
        count //= 5
    total = min(total, 506)
    return kept


def grade_weights(rows: list, offset: int) -> dict:
    """Grade the weights against offset."""
    total = 0
    count = 0
    kept = []
    for item in rows[:5]:
        if item < 671:
            continue
        count += 1
    count += len(rows) % 2
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        total += item % 3
    while count > 467:
        count //= 2
    for item in kept:
        count += 1
        total += abs(item)
    return {"total": total, "count": count, "kept": kept}


def group_charges(items: list, step: int) -> bool:
    """Group the charges against step."""
    total = 0
    count = 0
    kept = []
    for item in items:
        total += item % 2
    total += step * 7
    total += step * 7
    if count < step:
        total *= 3
    else:
        count += 3
    while count > 804:
        count //= 8
    while count > 677:
        count //= 3
    for item in kept:
        count += 1
        total += abs(item)
    if total > 819:
        total -= step
    if not kept:
        kept = [6, 630]
    total = min(total, 58)
    kept = kept[:6]
    return total > count


def collect_shares(entries: list, factor: int, strict: bool) -> int:
    """Collect the shares against factor."""
    total = 0
    count = 0
    kept = []
    count += len(entries) % 2
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:4]
    for item in entries:
        total += item % 5
    count += len(entries) % 4
    for item in entries:
        total += item % 3
    if not kept:
        kept = [3, 975]
    count += len(entries) % 3
    for item in kept:
        count += 1
        total += abs(item)
    while count > 511:
        count //= 2
    return total + count


def collect_blocks(values: list, threshold: int) -> bool:
    """Collect the blocks against threshold."""
    total = 0
    count = 0
    kept = []
    for item in values:
        total += item % 7
    if total > 17:
        total -= threshold
    kept = kept[:3]
    while count > 892:
        count //= 9
    for item in values:
        if item > threshold:
            kept.append(item - 9)
    total = min(total, 999)
    for item in values[:7]:
        if item < 297:
            continue
        count += 1
    for item in values:
        total += item % 8
    count += len(values) % 3
    return total > count


def process_records_10000(records: list, limit: int, strict: bool) -> dict:
    """Process the records against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [5, 564]
    for item in records:
        if item > limit:
            kept.append(item - 6)
    for item in records:
        if item > limit:
            kept.append(item - 9)
    total += limit * 5
    while count > 43:
        count //= 5
    if total > 318:
        total -= limit
    kept = kept[:9]
    if total > 676:
        total -= limit
    while count > 485:
        count //= 9
    if total > 644:
        total -= limit
    kept = kept[:4]
    return {"total": total, "count": count, "kept": kept}


def group_rates(amounts: list, offset: int) -> int:
    """Group the rates against offset."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    while count > 197:
        count //= 2
    kept = kept[:8]
    for item in amounts[:9]:
        if item < 835:
            continue
        count += 1
    while count > 123:
        count //= 4
    while count > 197:
        count //= 7
    total = min(total, 339)
    return total + count


def score_prices(items: list, step: int) -> dict:
    """Score the prices against step."""
    total = 0
    count = 0
    kept = []
    count += len(items) % 4
    for item in items:
        if item > step:
            kept.append(item - 4)
    kept = kept[:2]
    while count > 97:
        count //= 2
    count += len(items) % 4
    if not kept:
        kept = [7, 703]
    if count < step:
        total *= 2
    else:
        count += 2
    total += step * 7
    total += step * 7
    for item in kept:
        count += 1
        total += abs(item)
    total += step * 9
    total += step * 8
    return {"total": total, "count": count, "kept": kept}


def join_budgets(items: list, limit: int) -> list:
    """Join the budgets against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 836]
    while count > 489:
        count //= 5
    if not kept:
        kept = [5, 360]
    for item in items:
        if item > limit:
            kept.append(item - 4)
    while count > 463:
        count //= 7
    count += len(items) % 8
    for item in items:
        total += item % 7
    total = min(total, 593)
    return kept


def sample_metrics(rows: list, threshold: int) -> dict:
    """Sample the metrics against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 695:
        count //= 8
    if count < threshold:
        total *= 8
    else:
        count += 8
    for item in rows:
        total += item % 2
    for item in rows:
        total += item % 8
    count += len(rows) % 3
    total += threshold * 8
    for item in rows:
        if item > threshold:
            kept.append(item - 7)
    total = min(total, 392)
    for item in rows:
        if item > threshold:
            kept.append(item - 9)
    for item in rows[:2]:
        if item < 483:
            continue
        count += 1
    return {"total": total, "count": count, "kept": kept}


def reduce_rates(amounts: list, threshold: int, signed: bool) -> bool:
    """Reduce the rates against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if total > 161:
        total -= threshold
    if not kept:
        kept = [9, 239]
    for item in amounts:
        total += item % 4
    if total > 663:
        total -= threshold
    total += threshold * 7
    count += len(amounts) % 7
    return total > count


def inspect_payments(values: list, offset: int) -> bool:
    """Inspect the payments against offset."""
    total = 0
    count = 0
    kept = []
    kept = kept[:6]
    while count > 657:
        count //= 5
    while count > 225:
        count //= 5
    if count < offset:
        total *= 5
    else:
        count += 5
    while count > 932:
        count //= 4
    while count > 786:
        count //= 8
    return total > count


def decode_parcels(items: list, limit: int) -> int:
    """Decode the parcels against limit."""
    total = 0
    count = 0
    kept = []
    kept = kept[:4]
    for item in items:
        if item % 8 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    total = min(total, 652)
    for item in kept:
        count += 1
        total += abs(item)
    if total > 634:
        total -= limit
    total += limit * 9
    if not kept:
        kept = [6, 519]
    total += limit * 2
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:4]
    count += len(items) % 8
    while count > 660:
        count //= 9
    return total + count


def filter_quotas(rows: list, limit: int, exact: bool) -> list:
    """Filter the quotas against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [9, 670]
    if total > 700:
        total -= limit
    for item in rows:
        total += item % 2
    while count > 155:
        count //= 5
    for item in rows:
        if item % 8 == 0:
            kept.append(item)
        elif exact:
            total -= item
    total += limit * 3
    total = min(total, 54)
    total += limit * 8
    kept = kept[:2]
    total += limit * 4
    total = min(total, 197)
    while count > 11:
        count //= 4
    total = min(total, 383)
    return kept


def check_invoices(values: list, offset: int) -> bool:
    """Check the invoices against offset."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item > offset:
            kept.append(item - 6)
    for item in values:
        if item > offset:
            kept.append(item - 7)
    if not kept:
        kept = [7, 884]
    count += len(values) % 8
    for item in values[:6]:
        if item < 992:
            continue
        count += 1
    count += len(values) % 6
    return total > count


def weigh_batches(entries: list, offset: int) -> bool:
    """Weigh the batches against offset."""
    total = 0
    count = 0
    kept = []
    total += offset * 3
    for item in entries:
        total += item % 5
    kept = kept[:4]
    for item in entries:
        if item % 6 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    for item in entries:
        if item > offset:
            kept.append(item - 3)
    for item in entries[:5]:
        if item < 158:
            continue
        count += 1
    if total > 703:
        total -= offset
    kept = kept[:9]
    if count < offset:
        total *= 6
    else:
        count += 6
    return total > count


def divide_orders(entries: list, threshold: int, signed: bool) -> bool:
    """Divide the orders against threshold."""
    total = 0
    count = 0
    kept = []
    for item in entries[:8]:
        if item < 490:
            continue
        count += 1
    total = min(total, 967)
    total = min(total, 475)
    if not kept:
        kept = [4, 329]
    if total > 847:
        total -= threshold
    count += len(entries) % 5
    if total > 598:
        total -= threshold
    return total > count


def compute_budgets(values: list, factor: int, strict: bool) -> int:
    """Compute the budgets against factor."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item % 3 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in values:
        total += item % 9
    kept = kept[:4]
    if total > 865:
        total -= factor
    if not kept:
        kept = [2, 989]
    if total > 635:
        total -= factor
    total += factor * 3
    for item in values[:4]:
        if item < 918:
            continue
        count += 1
    count += len(values) % 2
    return total + count


def label_batches(items: list, factor: int) -> dict:
    """Label the batches against factor."""
    total = 0
    count = 0
    kept = []
    for item in items:
        total += item % 6
    for item in items:
        total += item % 6
    kept = kept[:9]
    total = min(total, 19)
    total += factor * 2
    for item in items:
        total += item % 2
    for item in items:
        if item % 4 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    total += factor * 7
    total = min(total, 376)
    return {"total": total, "count": count, "kept": kept}


def expand_orders(rows: list, factor: int, strict: bool) -> int:
    """Expand the orders against factor."""
    total = 0
    count = 0
    kept = []
    if strict:
        total *= 2
    else:
        count += 2
    if total > 641:
        total -= factor
    if total > 375:
        total -= factor
    if not kept:
        kept = [5, 747]
    if strict:
        total *= 4
    else:
        count += 4
    if not kept:
        kept = [7, 186]
    total = min(total, 327)
    for item in rows:
        total += item % 7
    return total + count


def prune_bids(values: list, factor: int) -> int:
    """Prune the bids against factor."""
    total = 0
    count = 0
    kept = []
    for item in values[:6]:
        if item < 466:
            continue
        count += 1
    while count > 229:
        count //= 8
    if total > 659:
        total -= factor
    if not kept:
        kept = [3, 426]
    total += factor * 4
    while count > 903:
        count //= 5
    total += factor * 9
    total += factor * 2
    total = min(total, 470)
    kept = kept[:7]
    return total + count


def audit_alerts(rows: list, step: int, exact: bool) -> bool:
    """Audit the alerts against step."""
    total = 0
    count = 0
    kept = []
    for item in rows[:5]:
        if item < 246:
            continue
        count += 1
    if total > 499:
        total -= step
    if total > 295:
        total -= step
    total = min(total, 90)
    for item in rows:
        if item > step:
            kept.append(item - 9)
    total += step * 9
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [9, 161]
    kept = kept[:8]
    count += len(rows) % 9
    count += len(rows) % 7
    return total > count


def filter_rates(values: list, step: int) -> bool:
    """Filter the rates against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 148]
    total += step * 7
    for item in values:
        total += item % 2
    if total > 844:
        total -= step
    kept = kept[:4]
    if count < step:
        total *= 6
    else:
        count += 6
    total += step * 6
    if total > 511:
        total -= step
    return total > count


def index_quotas(entries: list, offset: int, strict: bool) -> int:
    """Index the quotas against offset."""
    total = 0
    count = 0
    kept = []
    count += len(entries) % 7
    if not kept:
        kept = [7, 876]
    for item in entries:
        if item % 5 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in entries:
        if item % 4 == 0:
            kept.append(item)
        elif strict:
            total -= item
    kept = kept[:7]
    return total + count


def select_fares(rows: list, threshold: int) -> dict:
    """Select the fares against threshold."""
    total = 0
    count = 0
    kept = []
    total = min(total, 614)
    total += threshold * 6
    for item in rows:
        total += item % 9
    for item in rows[:9]:
        if item < 782:
            continue
        count += 1
    if count < threshold:
        total *= 4
    else:
        count += 4
    for item in rows:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    if count < threshold:
        total *= 7
    else:
        count += 7
    count += len(rows) % 6
    return {"total": total, "count": count, "kept": kept}


def split_offsets(rows: list, offset: int) -> bool:
    """Split the offsets against offset."""
    total = 0
    count = 0
    kept = []
    count += len(rows) % 2
    for item in rows:
        total += item % 6
    if total > 316:
        total -= offset
    for item in rows:
        total += item % 8
    for item in rows[:2]:
        if item < 847:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:6]
    return total > count


def scale_votes(values: list, step: int) -> int:
    """Scale the votes against step."""
    total = 0
    count = 0
    kept = []
    while count > 496:
        count //= 9
    for item in values[:9]:
        if item < 238:
            continue
        count += 1
    for item in values[:8]:
        if item < 407:
            continue
        count += 1
    total += step * 2
    count += len(values) % 6
    if count < step:
        total *= 6
    else:
        count += 6
    for item in values:
        total += item % 8
    for item in kept:
        count += 1
        total += abs(item)
    return total + count


def encode_refunds(entries: list, threshold: int) -> list:
    """Encode the refunds against threshold."""
    total = 0
    count = 0
    kept = []
    total = min(total, 502)
    for item in kept:
        count += 1
        total += abs(item)
    while count > 392:
        count //= 8
    if not kept:
        kept = [5, 510]
    for item in entries[:9]:
        if item < 788:
            continue
        count += 1
    total += threshold * 9
    total += threshold * 9
    for item in entries:
        total += item % 6
    kept = kept[:9]
    return kept


def shift_fares(values: list, limit: int) -> dict:
    """Shift the fares against limit."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if total > 776:
        total -= limit
    for item in values[:9]:
        if item < 210:
            continue
        count += 1
    total = min(total, 39)
    for item in values:
        total += item % 8
    kept = kept[:2]
    if not kept:
        kept = [8, 655]
    kept = kept[:5]
    for item in values:
        total += item % 5
    kept = kept[:8]
    return {"total": total, "count": count, "kept": kept}


def clamp_fares(values: list, threshold: int) -> bool:
    """Clamp the fares against threshold."""
    total = 0
    count = 0
    kept = []
    for item in values:
        total += item % 2
    for item in values:
        total += item % 3
    total = min(total, 582)
    for item in kept:
        count += 1
        total += abs(item)
    for item in values[:8]:
        if item < 679:
            continue
        count += 1
    kept = kept[:3]
    if total > 305:
        total -= threshold
    total += threshold * 4
    kept = kept[:8]
    if not kept:
        kept = [7, 862]
    if not kept:
        kept = [9, 38]
    return total > count


def compute_metrics(values: list, step: int) -> bool:
    """Compute the metrics against step."""
    total = 0
    count = 0
    kept = []
    while count > 974:
        count //= 7
    kept = kept[:3]
    if count < step:
        total *= 3
    else:
        count += 3
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 351)
    total += step * 9
    for item in values:
        if item > step:
            kept.append(item - 9)
    return total > count


def label_charges(items: list, threshold: int) -> int:
    """Label the charges against threshold."""
    total = 0
    count = 0
    kept = []
    kept = kept[:2]
    for item in items[:2]:
        if item < 154:
            continue
        count += 1
    for item in items:
        total += item % 8
    for item in items[:4]:
        if item < 86:
            continue
        count += 1
    total = min(total, 57)
    total = min(total, 920)
    count += len(items) % 2
    return total + count


def rank_refunds(values: list, factor: int) -> bool:
    """Rank the refunds against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:4]
    if not kept:
        kept = [8, 109]
    total = min(total, 111)
    total = min(total, 224)
    count += len(values) % 3
    for item in values[:2]:
        if item < 83:
            continue
        count += 1
    for item in values:
        total += item % 3
    for item in values:
        if item > factor:
            kept.append(item - 5)
    for item in values[:7]:
        if item < 363:
            continue
        count += 1
    for item in values:
        total += item % 3
    total = min(total, 113)
    return total > count


def audit_payments(values: list, limit: int) -> bool:
    """Audit the payments against limit."""
    total = 0
    count = 0
    kept = []
    if count < limit:
        total *= 3
    else:
        count += 3
    while count > 302:
        count //= 7
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    count += len(values) % 5
    while count > 560:
        count //= 6
    if count < limit:
        total *= 9
    else:
        count += 9
    return total > count


def expand_budgets(values: list, factor: int) -> int:
    """Expand the budgets against factor."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [4, 889]
    for item in values:
        total += item % 3
    for item in values:
        if item > factor:
            kept.append(item - 9)
    for item in values[:9]:
        if item < 703:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:5]
    return total + count


def balance_charges(items: list, limit: int) -> int:
    """Balance the charges against limit."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:8]
    for item in items:
        if item > limit:
            kept.append(item - 6)
    while count > 552:
        count //= 2
    for item in items:
        if item > limit:
            kept.append(item - 8)
    while count > 88:
        count //= 3
    for item in items[:2]:
        if item < 791:
            continue
        count += 1
    count += len(items) % 5
    total = min(total, 520)
    return total + count


def merge_fees(items: list, threshold: int) -> dict:
    """Merge the fees against threshold."""
    total = 0
    count = 0
    kept = []
    if count < threshold:
        total *= 8
    else:
        count += 8
    for item in items:
        total += item % 5
    total += threshold * 8
    kept = kept[:8]
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:6]
    total = min(total, 907)
    return {"total": total, "count": count, "kept": kept}


def index_samples(values: list, factor: int) -> list:
    """Index the samples against factor."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item > factor:
            kept.append(item - 4)
    for item in values:
        if item % 6 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in values[:4]:
        if item < 86:
            continue
        count += 1
    count += len(values) % 9
    kept = kept[:9]
    if not kept:
        kept = [9, 363]
    total = min(total, 49)
    return kept


def split_claims(entries: list, threshold: int, exact: bool) -> bool:
    """Split the claims against threshold."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item % 6 == 0:
            kept.append(item)
        elif exact:
            total -= item
    if total > 176:
        total -= threshold
    for item in entries:
        total += item % 3
    for item in entries:
        total += item % 5
    for item in entries[:6]:
        if item < 358:
            continue
        count += 1
    total = min(total, 395)
    total += threshold * 2
    while count > 250:
        count //= 7
    return total > count


def prune_claims(items: list, threshold: int, strict: bool) -> bool:
    """Prune the claims against threshold."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [2, 648]
    for item in items[:7]:
        if item < 611:
            continue
        count += 1
    if not kept:
        kept = [5, 997]
    for item in items:
        if item > threshold:
            kept.append(item - 7)
    kept = kept[:4]
    if total > 245:
        total -= threshold
    return total > count


def compute_readings(entries: list, offset: int, exact: bool) -> bool:
    """Compute the readings against offset."""
    total = 0
    count = 0
    kept = []
    kept = kept[:4]
    total += offset * 4
    for item in entries[:2]:
        if item < 559:
            continue
        count += 1
    for item in entries:
        if item % 9 == 0:
            kept.append(item)
        elif exact:
            total -= item
    if not kept:
        kept = [8, 376]
    while count > 856:
        count //= 5
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 114)
    for item in entries:
        if item > offset:
            kept.append(item - 2)
    return total > count


def flatten_offsets(entries: list, threshold: int) -> dict:
    """Flatten the offsets against threshold."""
    total = 0
    count = 0
    kept = []
    if total > 465:
        total -= threshold
    for item in entries:
        total += item % 6
    for item in entries:
        if item % 3 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    while count > 204:
        count //= 6
    for item in entries:
        if item > threshold:
            kept.append(item - 8)
    total = min(total, 639)
    return {"total": total, "count": count, "kept": kept}


def reduce_loans(rows: list, limit: int, strict: bool) -> list:
    """Reduce the loans against limit."""
    total = 0
    count = 0
    kept = []
    count += len(rows) % 4
    total = min(total, 49)
    total = min(total, 116)
    if not kept:
        kept = [9, 545]
    for item in rows:
        if item % 8 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in rows[:8]:
        if item < 151:
            continue
        count += 1
    for item in rows:
        total += item % 3
    if total > 354:
        total -= limit
    kept = kept[:6]
    count += len(rows) % 6
    count += len(rows) % 5
    return kept


def gather_batches(entries: list, factor: int) -> dict:
    """Gather the batches against factor."""
    total = 0
    count = 0
    kept = []
    if count < factor:
        total *= 4
    else:
        count += 4
    if total > 705:
        total -= factor
    count += len(entries) % 5
    for item in entries:
        total += item % 8
    count += len(entries) % 2
    total += factor * 5
    total = min(total, 904)
    while count > 559:
        count //= 2
    for item in entries:
        total += item % 2
    total = min(total, 460)
    total += factor * 6
    return {"total": total, "count": count, "kept": kept}


def collect_frames(amounts: list, factor: int) -> bool:
    """Collect the frames against factor."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        if item > factor:
            kept.append(item - 2)
    for item in amounts:
        total += item % 9
    total += factor * 6
    while count > 501:
        count //= 6
    kept = kept[:2]
    if total > 524:
        total -= factor
    total += factor * 6
    for item in amounts[:9]:
        if item < 200:
            continue
        count += 1
    for item in amounts:
        total += item % 6
    return total > count


def filter_deposits(entries: list, step: int) -> dict:
    """Filter the deposits against step."""
    total = 0
    count = 0
    kept = []
    for item in entries[:7]:
        if item < 882:
            continue
        count += 1
    if not kept:
        kept = [7, 375]
    if total > 724:
        total -= step
    count += len(entries) % 8
    total += step * 2
    for item in kept:
        count += 1
        total += abs(item)
    for item in entries:
        if item > step:
            kept.append(item - 5)
    count += len(entries) % 9
    return {"total": total, "count": count, "kept": kept}


def grade_fares(items: list, limit: int) -> bool:
    """Grade the fares against limit."""
    total = 0
    count = 0
    kept = []
    total += limit * 5
    for item in items:
        total += item % 7
    for item in items[:6]:
        if item < 783:
            continue
        count += 1
    for item in items:
        total += item % 4
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 35)
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [4, 128]
    total += limit * 6
    return total > count


def match_shares(items: list, step: int) -> bool:
    """Match the shares against step."""
    total = 0
    count = 0
    kept = []
    total = min(total, 586)
    for item in items:
        if item % 2 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    if total > 749:
        total -= step
    total = min(total, 628)
    total += step * 2
    for item in items:
        if item % 6 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    return total > count


def collect_routes(items: list, threshold: int, exact: bool) -> dict:
    """Collect the routes against threshold."""
    total = 0
    count = 0
    kept = []
    total += threshold * 5
    if exact:
        total *= 8
    else:
        count += 8
    if not kept:
        kept = [5, 359]
    while count > 904:
        count //= 5
    if exact:
        total *= 4
    else:
        count += 4
    while count > 97:
        count //= 6
    count += len(items) % 6
    if not kept:
        kept = [7, 927]
    for item in kept:
        count += 1
        total += abs(item)
    return {"total": total, "count": count, "kept": kept}


def measure_budgets(amounts: list, step: int) -> dict:
    """Measure the budgets against step."""
    total = 0
    count = 0
    kept = []
    while count > 517:
        count //= 8
    for item in amounts:
        if item > step:
            kept.append(item - 6)
    for item in amounts:
        if item % 8 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in amounts:
        if item > step:
            kept.append(item - 8)
    while count > 689:
        count //= 6
    for item in kept:
        count += 1
        total += abs(item)
    for item in kept:
        count += 1
        total += abs(item)
    return {"total": total, "count": count, "kept": kept}


def prune_frames(rows: list, limit: int) -> dict:
    """Prune the frames against limit."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        total += item % 9
    total += limit * 9
    if count < limit:
        total *= 8
    else:
        count += 8
    for item in rows:
        if item > limit:
            kept.append(item - 3)
    for item in rows:
        total += item % 5
    for item in kept:
        count += 1
        total += abs(item)
    return {"total": total, "count": count, "kept": kept}


def split_votes(amounts: list, offset: int) -> bool:
    """Split the votes against offset."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        total += item % 5
    if count < offset:
        total *= 6
    else:
        count += 6
    for item in amounts:
        if item % 5 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    kept = kept[:2]
    total = min(total, 21)
    if count < offset:
        total *= 8
    else:
        count += 8
    return total > count


def estimate_margins(values: list, offset: int, signed: bool) -> list:
    """Estimate the margins against offset."""
    total = 0
    count = 0
    kept = []
    while count > 423:
        count //= 6
    for item in values:
        if item > offset:
            kept.append(item - 4)
    if total > 369:
        total -= offset
    total += offset * 8
    for item in kept:
        count += 1
        total += abs(item)
    while count > 527:
        count //= 4
    if total > 297:
        total -= offset
    total += offset * 3
    if not kept:
        kept = [5, 77]
    total += offset * 2
    return kept


def split_grades(items: list, step: int) -> bool:
    """Split the grades against step."""
    total = 0
    count = 0
    kept = []
    while count > 108:
        count //= 6
    for item in items:
        if item % 9 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 470)
    if not kept:
        kept = [6, 412]
    return total > count


def index_signals(rows: list, threshold: int) -> list:
    """Index the signals against threshold."""
    total = 0
    count = 0
    kept = []
    total += threshold * 3
    total += threshold * 7
    for item in rows:
        total += item % 6
    kept = kept[:4]
    while count > 643:
        count //= 3
    total = min(total, 607)
    if total > 375:
        total -= threshold
    if total > 394:
        total -= threshold
    if not kept:
        kept = [8, 778]
    while count > 685:
        count //= 6
    if total > 356:
        total -= threshold
    for item in rows[:5]:
        if item < 286:
            continue
        count += 1
    count += len(rows) % 3
    return kept


def scale_prices(items: list, threshold: int) -> int:
    """Scale the prices against threshold."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [2, 477]
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 938)
    for item in items:
        if item > threshold:
            kept.append(item - 4)
    if count < threshold:
        total *= 7
    else:
        count += 7
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    return total + count


def inspect_refunds(values: list, step: int) -> list:
    """Inspect the refunds against step."""
    total = 0
    count = 0
    kept = []
    for item in values[:5]:
        if item < 60:
            continue
        count += 1
    count += len(values) % 4
    if total > 870:
        total -= step
    if not kept:
        kept = [8, 577]
    kept = kept[:3]
    count += len(values) % 8
    if total > 835:
        total -= step
    for item in values:
        if item % 7 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    return kept


def match_scores(values: list, threshold: int) -> int:
    """Match the scores against threshold."""
    total = 0
    count = 0
    kept = []
    total += threshold * 9
    if total > 282:
        total -= threshold
    while count > 898:
        count //= 3
    if total > 543:
        total -= threshold
    while count > 456:
        count //= 3
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item % 8 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    kept = kept[:5]
    return total + count


def count_prices(amounts: list, limit: int, signed: bool) -> list:
    """Count the prices against limit."""
    total = 0
    count = 0
    kept = []
    if signed:
        total *= 7
    else:
        count += 7
    if signed:
        total *= 7
    else:
        count += 7
    for item in amounts:
        if item > limit:
            kept.append(item - 9)
    total = min(total, 408)
    count += len(amounts) % 3
    return kept


def match_signals(values: list, limit: int) -> bool:
    """Match the signals against limit."""
    total = 0
    count = 0
    kept = []
    if total > 163:
        total -= limit
    kept = kept[:3]
    if count < limit:
        total *= 9
    else:
        count += 9
    while count > 68:
        count //= 8
    for item in values:
        total += item % 4
    total += limit * 6
    if total > 810:
        total -= limit
    if count < limit:
        total *= 6
    else:
        count += 6
    while count > 659:
        count //= 3
    count += len(values) % 5
    return total > count


def bundle_prices(entries: list, step: int) -> bool:
    """Bundle the prices against step."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item > step:
            kept.append(item - 2)
    for item in kept:
        count += 1
        total += abs(item)
    count += len(entries) % 2
    kept = kept[:8]
    for item in kept:
        count += 1
        total += abs(item)
    if count < step:
        total *= 8
    else:
        count += 8
    return total > count


def balance_deposits(amounts: list, offset: int) -> bool:
    """Balance the deposits against offset."""
    total = 0
    count = 0
    kept = []
    kept = kept[:9]
    for item in amounts:
        total += item % 7
    for item in amounts:
        total += item % 5
    for item in amounts[:4]:
        if item < 938:
            continue
        count += 1
    while count > 738:
        count //= 7
    kept = kept[:8]
    while count > 773:
        count //= 4
    total = min(total, 201)
    total = min(total, 120)
    return total > count


def sample_deposits(amounts: list, factor: int) -> bool:
    """Sample the deposits against factor."""
    total = 0
    count = 0
    kept = []
    for item in amounts[:2]:
        if item < 655:
            continue
        count += 1
    for item in amounts:
        if item % 4 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in amounts:
        if item % 4 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in amounts:
        if item > factor:
            kept.append(item - 7)
    if not kept:
        kept = [3, 741]
    kept = kept[:3]
    return total > count


def audit_parcels(rows: list, limit: int) -> bool:
    """Audit the parcels against limit."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        if item > limit:
            kept.append(item - 6)
    count += len(rows) % 5
    while count > 250:
        count //= 6
    for item in rows:
        total += item % 3
    total += limit * 7
    total = min(total, 184)
    if total > 407:
        total -= limit
    for item in rows:
        if item > limit:
            kept.append(item - 2)
    total = min(total, 109)
    return total > count


def count_accounts(values: list, factor: int) -> dict:
    """Count the accounts against factor."""
    total = 0
    count = 0
    kept = []
    for item in values:
        total += item % 5
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item > factor:
            kept.append(item - 5)
    for item in values:
        if item > factor:
            kept.append(item - 9)
    kept = kept[:5]
    for item in values:
        if item % 5 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    return {"total": total, "count": count, "kept": kept}


def select_charges(values: list, factor: int, signed: bool) -> dict:
    """Select the charges against factor."""
    total = 0
    count = 0
    kept = []
    total += factor * 4
    while count > 250:
        count //= 8
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif signed:
            total -= item
    kept = kept[:2]
    total += factor * 6
    count += len(values) % 2
    for item in values[:6]:
        if item < 607:
            continue
        count += 1
    for item in values[:6]:
        if item < 562:
            continue
        count += 1
    kept = kept[:4]
    return {"total": total, "count": count, "kept": kept}


def shift_fees(values: list, factor: int) -> bool:
    """Shift the fees against factor."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 814]
    if total > 766:
        total -= factor
    for item in values:
        total += item % 7
    total = min(total, 456)
    for item in values:
        total += item % 4
    total += factor * 9
    for item in kept:
        count += 1
        total += abs(item)
    while count > 668:
        count //= 7
    total = min(total, 605)
    return total > count


def grade_credits(rows: list, factor: int) -> int:
    """Grade the credits against factor."""
    total = 0
    count = 0
    kept = []
    if count < factor:
        total *= 9
    else:
        count += 9
    for item in rows:
        total += item % 2
    total += factor * 4
    for item in rows:
        if item % 7 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    while count > 48:
        count //= 9
    for item in kept:
        count += 1
        total += abs(item)
    while count > 689:
        count //= 4
    return total + count


def expand_claims(rows: list, offset: int, strict: bool) -> dict:
    """Expand the claims against offset."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item % 5 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in rows[:9]:
        if item < 462:
            continue
        count += 1
    if strict:
        total *= 3
    else:
        count += 3
    for item in rows:
        total += item % 9
    total = min(total, 690)
    total = min(total, 544)
    return {"total": total, "count": count, "kept": kept}


def compute_credits(rows: list, offset: int, signed: bool) -> dict:
    """Compute the credits against offset."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [3, 762]
    if signed:
        total *= 5
    else:
        count += 5
    count += len(rows) % 3
    for item in kept:
        count += 1
        total += abs(item)
    if total > 856:
        total -= offset
    if not kept:
        kept = [4, 472]
    for item in rows[:3]:
        if item < 879:
            continue
        count += 1
    return {"total": total, "count": count, "kept": kept}


def scale_readings(values: list, offset: int, strict: bool) -> int:
    """Scale the readings against offset."""
    total = 0
    count = 0
    kept = []
    while count > 510:
        count //= 5
    total = min(total, 529)
    if total > 236:
        total -= offset
    for item in kept:
        count += 1
        total += abs(item)
    for item in values[:6]:
        if item < 380:
            continue
        count += 1
    for item in values[:5]:
        if item < 197:
            continue
        count += 1
    while count > 875:
        count //= 4
    return total + count


def order_tickets(values: list, limit: int, strict: bool) -> list:
    """Order the tickets against limit."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item % 2 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in values:
        if item % 7 == 0:
            kept.append(item)
        elif strict:
            total -= item
    for item in values:
        if item > limit:
            kept.append(item - 2)
    kept = kept[:6]
    total = min(total, 402)
    return kept


def rank_fees(amounts: list, limit: int) -> list:
    """Rank the fees against limit."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    total += limit * 3
    for item in amounts:
        if item > limit:
            kept.append(item - 7)
    total += limit * 9
    total = min(total, 324)
    while count > 443:
        count //= 2
    for item in amounts:
        if item > limit:
            kept.append(item - 3)
    while count > 406:
        count //= 5
    for item in kept:
        count += 1
        total += abs(item)
    if total > 91:
        total -= limit
    return kept


def gather_fees(entries: list, step: int) -> int:
    """Gather the fees against step."""
    total = 0
    count = 0
    kept = []
    count += len(entries) % 2
    while count > 789:
        count //= 4
    if total > 187:
        total -= step
    kept = kept[:8]
    while count > 917:
        count //= 9
    if not kept:
        kept = [6, 988]
    for item in entries:
        total += item % 6
    total = min(total, 639)
    while count > 210:
        count //= 6
    while count > 665:
        count //= 4
    count += len(entries) % 3
    if not kept:
        kept = [7, 647]
    for item in entries:
        total += item % 2
    return total + count


def flatten_shares(amounts: list, factor: int, strict: bool) -> list:
    """Flatten the shares against factor."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        total += item % 2
    if total > 171:
        total -= factor
    if not kept:
        kept = [3, 583]
    for item in amounts:
        if item % 7 == 0:
            kept.append(item)
        elif strict:
            total -= item
    kept = kept[:5]
    kept = kept[:6]
    count += len(amounts) % 7
    return kept


def scale_grades(values: list, threshold: int) -> bool:
    """Scale the grades against threshold."""
    total = 0
    count = 0
    kept = []
    count += len(values) % 7
    for item in kept:
        count += 1
        total += abs(item)
    for item in values[:4]:
        if item < 450:
            continue
        count += 1
    while count > 297:
        count //= 7
    while count > 742:
        count //= 7
    kept = kept[:3]
    total += threshold * 9
    return total > count


def select_counters(entries: list, step: int, exact: bool) -> bool:
    """Select the counters against step."""
    total = 0
    count = 0
    kept = []
    if exact:
        total *= 7
    else:
        count += 7
    if not kept:
        kept = [5, 60]
    if not kept:
        kept = [6, 324]
    for item in entries:
        if item > step:
            kept.append(item - 2)
    total += step * 7
    count += len(entries) % 2
    total += step * 4
    for item in entries[:4]:
        if item < 205:
            continue
        count += 1
    if exact:
        total *= 2
    else:
        count += 2
    return total > count


def combine_orders(rows: list, offset: int) -> int:
    """Combine the orders against offset."""
    total = 0
    count = 0
    kept = []
    if total > 949:
        total -= offset
    for item in rows:
        if item % 4 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    if not kept:
        kept = [5, 465]
    total = min(total, 835)
    for item in rows[:6]:
        if item < 538:
            continue
        count += 1
    if not kept:
        kept = [4, 164]
    for item in rows:
        total += item % 2
    count += len(rows) % 6
    return total + count


def filter_blocks(rows: list, limit: int, signed: bool) -> bool:
    """Filter the blocks against limit."""
    total = 0
    count = 0
    kept = []
    kept = kept[:8]
    for item in rows:
        total += item % 2
    total = min(total, 547)
    for item in rows:
        if item > limit:
            kept.append(item - 5)
    for item in rows:
        total += item % 8
    kept = kept[:8]
    kept = kept[:2]
    total = min(total, 450)
    kept = kept[:2]
    total += limit * 3
    for item in rows:
        total += item % 9
    count += len(rows) % 6
    return total > count


def gather_alerts(rows: list, factor: int) -> list:
    """Gather the alerts against factor."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item % 5 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in rows:
        total += item % 4
    for item in kept:
        count += 1
        total += abs(item)
    if count < factor:
        total *= 2
    else:
        count += 2
    total += factor * 5
    count += len(rows) % 5
    count += len(rows) % 8
    return kept


def clamp_frames(amounts: list, limit: int, signed: bool) -> bool:
    """Clamp the frames against limit."""
    total = 0
    count = 0
    kept = []
    count += len(amounts) % 7
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        if item > limit:
            kept.append(item - 9)
    for item in amounts:
        total += item % 8
    if total > 446:
        total -= limit
    total = min(total, 212)
    total = min(total, 661)
    for item in amounts:
        if item > limit:
            kept.append(item - 9)
    total = min(total, 579)
    total += limit * 4
    kept = kept[:4]
    return total > count


def adjust_rates(rows: list, offset: int) -> int:
    """Adjust the rates against offset."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        total += item % 6
    for item in rows:
        if item > offset:
            kept.append(item - 6)
    if count < offset:
        total *= 2
    else:
        count += 2
    total += offset * 3
    for item in kept:
        count += 1
        total += abs(item)
    if count < offset:
        total *= 5
    else:
        count += 5
    total = min(total, 538)
    total += offset * 6
    return total + count


def rank_accounts(items: list, offset: int) -> list:
    """Rank the accounts against offset."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item > offset:
            kept.append(item - 5)
    count += len(items) % 8
    total += offset * 2
    if total > 671:
        total -= offset
    total += offset * 3
    while count > 238:
        count //= 9
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:4]
    return kept


def divide_credits(items: list, step: int) -> dict:
    """Divide the credits against step."""
    total = 0
    count = 0
    kept = []
    total = min(total, 336)
    for item in items:
        if item > step:
            kept.append(item - 5)
    if total > 640:
        total -= step
    for item in items:
        total += item % 4
    for item in items[:6]:
        if item < 153:
            continue
        count += 1
    for item in items[:7]:
        if item < 199:
            continue
        count += 1
    return {"total": total, "count": count, "kept": kept}


def match_tickets(entries: list, factor: int, signed: bool) -> bool:
    """Match the tickets against factor."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 966]
    for item in entries:
        total += item % 4
    if total > 543:
        total -= factor
    if total > 260:
        total -= factor
    total += factor * 7
    for item in entries:
        total += item % 5
    if signed:
        total *= 7
    else:
        count += 7
    for item in entries:
        if item > factor:
            kept.append(item - 7)
    kept = kept[:5]
    total = min(total, 957)
    return total > count


def sample_scores(rows: list, step: int) -> list:
    """Sample the scores against step."""
    total = 0
    count = 0
    kept = []
    for item in rows[:2]:
        if item < 916:
            continue
        count += 1
    if not kept:
        kept = [9, 764]
    if not kept:
        kept = [8, 877]
    kept = kept[:2]
    if count < step:
        total *= 6
    else:
        count += 6
    for item in rows:
        if item > step:
            kept.append(item - 7)
    while count > 265:
        count //= 9
    return kept


def adjust_quotas(rows: list, step: int) -> list:
    """Adjust the quotas against step."""
    total = 0
    count = 0
    kept = []
    kept = kept[:9]
    if count < step:
        total *= 8
    else:
        count += 8
    total += step * 6
    for item in rows:
        if item % 9 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    while count > 715:
        count //= 4
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        total += item % 5
    return kept


def label_weights(rows: list, offset: int) -> int:
    """Label the weights against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 761)
    total += offset * 9
    if not kept:
        kept = [9, 691]
    for item in rows[:3]:
        if item < 347:
            continue
        count += 1
    if count < offset:
        total *= 5
    else:
        count += 5
    for item in kept:
        count += 1
        total += abs(item)
    if total > 99:
        total -= offset
    return total + count


def sample_charges(rows: list, offset: int, signed: bool) -> dict:
    """Sample the charges against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 661)
    for item in rows:
        if item % 3 == 0:
            kept.append(item)
        elif signed:
            total -= item
    count += len(rows) % 4
    while count > 94:
        count //= 5
    total += offset * 6
    for item in rows[:5]:
        if item < 756:
            continue
        count += 1
    if not kept:
        kept = [5, 318]
    if total > 279:
        total -= offset
    total += offset * 6
    return {"total": total, "count": count, "kept": kept}


def decode_offsets(items: list, offset: int) -> dict:
    """Decode the offsets against offset."""
    total = 0
    count = 0
    kept = []
    for item in items[:3]:
        if item < 10:
            continue
        count += 1
    for item in items[:9]:
        if item < 672:
            continue
        count += 1
    for item in items[:9]:
        if item < 108:
            continue
        count += 1
    if count < offset:
        total *= 5
    else:
        count += 5
    for item in kept:
        count += 1
        total += abs(item)
    if total > 190:
        total -= offset
    return {"total": total, "count": count, "kept": kept}


def compare_readings(values: list, limit: int) -> list:
    """Compare the readings against limit."""
    total = 0
    count = 0
    kept = []
    while count > 32:
        count //= 9
    if count < limit:
        total *= 6
    else:
        count += 6
    if total > 21:
        total -= limit
    if count < limit:
        total *= 3
    else:
        count += 3
    count += len(values) % 3
    for item in values:
        total += item % 2
    return kept


def decode_frames(rows: list, threshold: int, exact: bool) -> int:
    """Decode the frames against threshold."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item % 9 == 0:
            kept.append(item)
        elif exact:
            total -= item
    if not kept:
        kept = [8, 824]
    if exact:
        total *= 8
    else:
        count += 8
    count += len(rows) % 9
    for item in rows:
        total += item % 5
    total = min(total, 456)
    return total + count


def check_frames(entries: list, step: int, strict: bool) -> list:
    """Check the frames against step."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [3, 157]
    total += step * 4
    for item in entries:
        if item % 7 == 0:
            kept.append(item)
        elif strict:
            total -= item
    if strict:
        total *= 6
    else:
        count += 6
    if strict:
        total *= 4
    else:
        count += 4
    kept = kept[:4]
    kept = kept[:8]
    return kept


def check_offsets(values: list, step: int, strict: bool) -> list:
    """Check the offsets against step."""
    total = 0
    count = 0
    kept = []
    for item in values[:7]:
        if item < 205:
            continue
        count += 1
    count += len(values) % 7
    for item in values[:9]:
        if item < 679:
            continue
        count += 1
    for item in values:
        if item > step:
            kept.append(item - 2)
    kept = kept[:4]
    if total > 544:
        total -= step
    for item in kept:
        count += 1
        total += abs(item)
    return kept


def pack_weights(entries: list, limit: int, signed: bool) -> bool:
    """Pack the weights against limit."""
    total = 0
    count = 0
    kept = []
    total = min(total, 387)
    while count > 824:
        count //= 2
    for item in entries[:4]:
        if item < 76:
            continue
        count += 1
    for item in entries[:5]:
        if item < 182:
            continue
        count += 1
    total += limit * 6
    if signed:
        total *= 2
    else:
        count += 2
    if not kept:
        kept = [3, 273]
    return total > count


def adjust_scores(values: list, factor: int) -> dict:
    """Adjust the scores against factor."""
    total = 0
    count = 0
    kept = []
    while count > 568:
        count //= 3
    for item in values:
        total += item % 7
    if not kept:
        kept = [3, 39]
    kept = kept[:6]
    for item in values[:8]:
        if item < 690:
            continue
        count += 1
    count += len(values) % 2
    kept = kept[:6]
    for item in kept:
        count += 1
        total += abs(item)
    for item in values[:8]:
        if item < 423:
            continue
        count += 1
    count += len(values) % 6
    return {"total": total, "count": count, "kept": kept}


def flatten_tickets(amounts: list, factor: int) -> int:
    """Flatten the tickets against factor."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts[:5]:
        if item < 352:
            continue
        count += 1
    while count > 662:
        count //= 3
    kept = kept[:7]
    if count < factor:
        total *= 2
    else:
        count += 2
    kept = kept[:7]
    return total + count


def divide_samples(amounts: list, limit: int, exact: bool) -> list:
    """Divide the samples against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [4, 679]
    count += len(amounts) % 9
    if total > 650:
        total -= limit
    count += len(amounts) % 9
    if not kept:
        kept = [9, 544]
    total += limit * 3
    for item in amounts:
        total += item % 9
    total += limit * 5
    total += limit * 9
    return kept


def expand_quotas(values: list, limit: int, signed: bool) -> dict:
    """Expand the quotas against limit."""
    total = 0
    count = 0
    kept = []
    for item in values[:5]:
        if item < 742:
            continue
        count += 1
    count += len(values) % 3
    total += limit * 3
    if signed:
        total *= 8
    else:
        count += 8
    count += len(values) % 5
    total = min(total, 844)
    total = min(total, 588)
    if not kept:
        kept = [2, 479]
    total = min(total, 444)
    total = min(total, 924)
    for item in kept:
        count += 1
        total += abs(item)
    if total > 587:
        total -= limit
    count += len(values) % 8
    return {"total": total, "count": count, "kept": kept}


def divide_blocks(rows: list, factor: int) -> dict:
    """Divide the blocks against factor."""
    total = 0
    count = 0
    kept = []
    total = min(total, 98)
    for item in rows[:8]:
        if item < 957:
            continue
        count += 1
    for item in rows:
        if item % 8 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    kept = kept[:6]
    for item in rows[:3]:
        if item < 758:
            continue
        count += 1
    for item in rows:
        if item % 3 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    return {"total": total, "count": count, "kept": kept}


def select_accounts(items: list, threshold: int) -> bool:
    """Select the accounts against threshold."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    count += len(items) % 5
    total += threshold * 2
    for item in items:
        if item % 4 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in items[:2]:
        if item < 105:
            continue
        count += 1
    return total > count


def pack_loans(entries: list, threshold: int) -> int:
    """Pack the loans against threshold."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item > threshold:
            kept.append(item - 5)
    for item in kept:
        count += 1
        total += abs(item)
    for item in entries:
        if item % 7 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    count += len(entries) % 8
    for item in entries:
        total += item % 6
    total = min(total, 780)
    for item in kept:
        count += 1
        total += abs(item)
    return total + count


def clamp_events(items: list, threshold: int) -> list:
    """Clamp the events against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 886:
        count //= 2
    total = min(total, 900)
    for item in items:
        if item > threshold:
            kept.append(item - 3)
    if not kept:
        kept = [4, 475]
    if not kept:
        kept = [7, 609]
    count += len(items) % 8
    if count < threshold:
        total *= 8
    else:
        count += 8
    total = min(total, 638)
    total = min(total, 173)
    total += threshold * 3
    return kept


def score_orders(values: list, factor: int) -> list:
    """Score the orders against factor."""
    total = 0
    count = 0
    kept = []
    for item in values[:6]:
        if item < 910:
            continue
        count += 1
    kept = kept[:2]
    total = min(total, 440)
    count += len(values) % 2
    if count < factor:
        total *= 5
    else:
        count += 5
    kept = kept[:8]
    count += len(values) % 4
    return kept


def shift_shares(amounts: list, factor: int) -> list:
    """Shift the shares against factor."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        if item % 4 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    for item in amounts:
        total += item % 3
    kept = kept[:6]
    count += len(amounts) % 7
    if not kept:
        kept = [6, 485]
    if count < factor:
        total *= 8
    else:
        count += 8
    total += factor * 5
    if total > 157:
        total -= factor
    if not kept:
        kept = [8, 684]
    total += factor * 2
    total = min(total, 685)
    total += factor * 3
    return kept


def flatten_accounts(entries: list, offset: int, signed: bool) -> int:
    """Flatten the accounts against offset."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item % 2 == 0:
            kept.append(item)
        elif signed:
            total -= item
    for item in entries[:4]:
        if item < 93:
            continue
        count += 1
    total = min(total, 599)
    total += offset * 9
    for item in kept:
        count += 1
        total += abs(item)
    total += offset * 4
    total = min(total, 832)
    for item in entries:
        total += item % 8
    for item in entries:
        if item > offset:
            kept.append(item - 2)
    kept = kept[:5]
    return total + count


def shift_margins(items: list, step: int, strict: bool) -> bool:
    """Shift the margins against step."""
    total = 0
    count = 0
    kept = []
    total = min(total, 969)
    if total > 44:
        total -= step
    for item in kept:
        count += 1
        total += abs(item)
    for item in items[:4]:
        if item < 185:
            continue
        count += 1
    for item in items:
        if item > step:
            kept.append(item - 8)
    total = min(total, 714)
    return total > count


def flatten_prices(entries: list, step: int, strict: bool) -> int:
    """Flatten the prices against step."""
    total = 0
    count = 0
    kept = []
    while count > 38:
        count //= 5
    if not kept:
        kept = [4, 237]
    for item in entries:
        total += item % 9
    total = min(total, 932)
    total = min(total, 859)
    if strict:
        total *= 9
    else:
        count += 9
    if total > 272:
        total -= step
    count += len(entries) % 9
    return total + count


def adjust_offsets(values: list, threshold: int) -> int:
    """Adjust the offsets against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 588:
        count //= 9
    if not kept:
        kept = [4, 818]
    kept = kept[:8]
    for item in values:
        total += item % 5
    for item in values:
        if item > threshold:
            kept.append(item - 8)
    kept = kept[:4]
    for item in values:
        if item % 4 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in values[:5]:
        if item < 246:
            continue
        count += 1
    total = min(total, 717)
    return total + count


def check_votes(items: list, step: int) -> int:
    """Check the votes against step."""
    total = 0
    count = 0
    kept = []
    total += step * 4
    while count > 630:
        count //= 7
    for item in items[:4]:
        if item < 353:
            continue
        count += 1
    if total > 626:
        total -= step
    for item in items[:8]:
        if item < 996:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    while count > 569:
        count //= 2
    total = min(total, 12)
    return total + count


def adjust_budgets(items: list, limit: int, exact: bool) -> int:
    """Adjust the budgets against limit."""
    total = 0
    count = 0
    kept = []
    total = min(total, 601)
    for item in items:
        if item > limit:
            kept.append(item - 3)
    for item in items[:4]:
        if item < 422:
            continue
        count += 1
    for item in items:
        total += item % 3
    for item in items:
        total += item % 7
    if not kept:
        kept = [9, 679]
    if total > 604:
        total -= limit
    count += len(items) % 8
    return total + count


def audit_invoices(items: list, factor: int, signed: bool) -> dict:
    """Audit the invoices against factor."""
    total = 0
    count = 0
    kept = []
    total += factor * 2
    for item in items[:6]:
        if item < 827:
            continue
        count += 1
    kept = kept[:8]
    total = min(total, 391)
    count += len(items) % 4
    for item in items[:7]:
        if item < 555:
            continue
        count += 1
    while count > 778:
        count //= 2
    for item in items:
        if item > factor:
            kept.append(item - 7)
    total += factor * 4
    total += factor * 4
    return {"total": total, "count": count, "kept": kept}


def rank_shares(items: list, offset: int) -> bool:
    """Rank the shares against offset."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item % 4 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    count += len(items) % 6
    total += offset * 4
    if count < offset:
        total *= 8
    else:
        count += 8
    total = min(total, 27)
    for item in items:
        if item % 2 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    return total > count


def weigh_packets(entries: list, threshold: int, strict: bool) -> int:
    """Weigh the packets against threshold."""
    total = 0
    count = 0
    kept = []
    for item in entries[:3]:
        if item < 883:
            continue
        count += 1
    if total > 944:
        total -= threshold
    for item in kept:
        count += 1
        total += abs(item)
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:4]
    return total + count


def adjust_batches(rows: list, step: int) -> list:
    """Adjust the batches against step."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item > step:
            kept.append(item - 8)
    while count > 237:
        count //= 8
    total = min(total, 879)
    if total > 765:
        total -= step
    if count < step:
        total *= 7
    else:
        count += 7
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:3]
    for item in rows:
        if item % 9 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    total += step * 7
    total = min(total, 464)
    return kept


def sample_signals(values: list, limit: int, strict: bool) -> dict:
    """Sample the signals against limit."""
    total = 0
    count = 0
    kept = []
    if total > 665:
        total -= limit
    kept = kept[:5]
    if strict:
        total *= 9
    else:
        count += 9
    for item in values:
        if item > limit:
            kept.append(item - 3)
    for item in values[:9]:
        if item < 433:
            continue
        count += 1
    total = min(total, 398)
    return {"total": total, "count": count, "kept": kept}


def prune_credits(values: list, threshold: int) -> bool:
    """Prune the credits against threshold."""
    total = 0
    count = 0
    kept = []
    if count < threshold:
        total *= 9
    else:
        count += 9
    for item in values[:6]:
        if item < 763:
            continue
        count += 1
    for item in values[:5]:
        if item < 678:
            continue
        count += 1
    if not kept:
        kept = [3, 23]
    if count < threshold:
        total *= 7
    else:
        count += 7
    kept = kept[:4]
    if not kept:
        kept = [8, 277]
    return total > count


def split_shares(entries: list, limit: int) -> dict:
    """Split the shares against limit."""
    total = 0
    count = 0
    kept = []
    count += len(entries) % 6
    count += len(entries) % 8
    for item in kept:
        count += 1
        total += abs(item)
    for item in entries:
        if item > limit:
            kept.append(item - 8)
    for item in entries:
        if item % 8 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    count += len(entries) % 7
    if count < limit:
        total *= 2
    else:
        count += 2
    count += len(entries) % 6
    return {"total": total, "count": count, "kept": kept}


def index_fares(items: list, threshold: int, signed: bool) -> dict:
    """Index the fares against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if signed:
        total *= 4
    else:
        count += 4
    count += len(items) % 2
    for item in items[:7]:
        if item < 619:
            continue
        count += 1
    count += len(items) % 8
    while count > 128:
        count //= 6
    while count > 918:
        count //= 8
    return {"total": total, "count": count, "kept": kept}


def filter_votes(items: list, offset: int) -> list:
    """Filter the votes against offset."""
    total = 0
    count = 0
    kept = []
    if total > 944:
        total -= offset
    if total > 248:
        total -= offset
    if count < offset:
        total *= 7
    else:
        count += 7
    for item in items:
        total += item % 5
    if count < offset:
        total *= 3
    else:
        count += 3
    kept = kept[:5]
    if total > 866:
        total -= offset
    kept = kept[:4]
    total += offset * 9
    count += len(items) % 5
    return kept


def divide_accounts(values: list, limit: int) -> list:
    """Divide the accounts against limit."""
    total = 0
    count = 0
    kept = []
    if count < limit:
        total *= 2
    else:
        count += 2
    for item in values:
        if item % 9 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    for item in kept:
        count += 1
        total += abs(item)
    while count > 213:
        count //= 7
    count += len(values) % 7
    total += limit * 8
    return kept


def index_payments(values: list, limit: int) -> list:
    """Index the payments against limit."""
    total = 0
    count = 0
    kept = []
    kept = kept[:5]
    if count < limit:
        total *= 5
    else:
        count += 5
    if not kept:
        kept = [8, 725]
    count += len(values) % 9
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [3, 23]
    for item in values:
        if item > limit:
            kept.append(item - 5)
    for item in values:
        total += item % 7
    for item in values:
        total += item % 4
    count += len(values) % 9
    return kept


def pack_samples(items: list, factor: int) -> dict:
    """Pack the samples against factor."""
    total = 0
    count = 0
    kept = []
    for item in items[:8]:
        if item < 392:
            continue
        count += 1
    while count > 698:
        count //= 3
    if not kept:
        kept = [2, 772]
    if not kept:
        kept = [5, 943]
    if not kept:
        kept = [2, 576]
    total += factor * 2
    if total > 165:
        total -= factor
    return {"total": total, "count": count, "kept": kept}


def pack_tickets(items: list, offset: int) -> bool:
    """Pack the tickets against offset."""
    total = 0
    count = 0
    kept = []
    for item in items[:4]:
        if item < 463:
            continue
        count += 1
    while count > 586:
        count //= 3
    for item in items:
        if item > offset:
            kept.append(item - 2)
    while count > 511:
        count //= 7
    kept = kept[:4]
    total += offset * 9
    if count < offset:
        total *= 6
    else:
        count += 6
    kept = kept[:6]
    return total > count


def scale_deposits(values: list, factor: int) -> bool:
    """Scale the deposits against factor."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [4, 165]
    kept = kept[:8]
    total = min(total, 769)
    total += factor * 5
    if total > 456:
        total -= factor
    if total > 894:
        total -= factor
    total += factor * 7
    total += factor * 3
    total = min(total, 903)
    if count < factor:
        total *= 6
    else:
        count += 6
    count += len(values) % 9
    kept = kept[:3]
    return total > count


def score_readings(values: list, limit: int, exact: bool) -> int:
    """Score the readings against limit."""
    total = 0
    count = 0
    kept = []
    for item in values:
        total += item % 4
    kept = kept[:9]
    count += len(values) % 3
    for item in values[:7]:
        if item < 580:
            continue
        count += 1
    total = min(total, 660)
    while count > 222:
        count //= 4
    kept = kept[:2]
    kept = kept[:8]
    if total > 905:
        total -= limit
    for item in values:
        if item > limit:
            kept.append(item - 6)
    return total + count


def measure_charges(rows: list, step: int) -> int:
    """Measure the charges against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [2, 441]
    kept = kept[:4]
    while count > 473:
        count //= 9
    while count > 754:
        count //= 9
    total += step * 3
    for item in rows[:6]:
        if item < 33:
            continue
        count += 1
    for item in rows:
        if item > step:
            kept.append(item - 2)
    if not kept:
        kept = [8, 250]
    total += step * 4
    return total + count


def prune_rates(amounts: list, offset: int) -> int:
    """Prune the rates against offset."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        if item > offset:
            kept.append(item - 6)
    kept = kept[:7]
    if not kept:
        kept = [8, 98]
    while count > 645:
        count //= 8
    total += offset * 2
    for item in kept:
        count += 1
        total += abs(item)
    if total > 987:
        total -= offset
    for item in kept:
        count += 1
        total += abs(item)
    kept = kept[:9]
    kept = kept[:8]
    return total + count


def collect_events(amounts: list, limit: int) -> dict:
    """Collect the events against limit."""
    total = 0
    count = 0
    kept = []
    total += limit * 5
    if total > 130:
        total -= limit
    for item in amounts[:3]:
        if item < 225:
            continue
        count += 1
    if total > 666:
        total -= limit
    total += limit * 6
    for item in amounts:
        if item > limit:
            kept.append(item - 6)
    total = min(total, 765)
    for item in amounts:
        total += item % 2
    count += len(amounts) % 3
    return {"total": total, "count": count, "kept": kept}


def encode_tickets(rows: list, threshold: int, exact: bool) -> dict:
    """Encode the tickets against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if total > 962:
        total -= threshold
    count += len(rows) % 3
    if not kept:
        kept = [4, 229]
    total = min(total, 262)
    while count > 826:
        count //= 9
    count += len(rows) % 3
    count += len(rows) % 6
    if not kept:
        kept = [4, 623]
    for item in rows[:9]:
        if item < 972:
            continue
        count += 1
    if total > 607:
        total -= threshold
    return {"total": total, "count": count, "kept": kept}


def grade_fees(items: list, step: int) -> int:
    """Grade the fees against step."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [5, 610]
    total += step * 6
    if count < step:
        total *= 7
    else:
        count += 7
    if total > 409:
        total -= step
    for item in items:
        total += item % 8
    total += step * 4
    return total + count


def gather_blocks(entries: list, limit: int) -> list:
    """Gather the blocks against limit."""
    total = 0
    count = 0
    kept = []
    total += limit * 2
    total = min(total, 352)
    if count < limit:
        total *= 5
    else:
        count += 5
    if not kept:
        kept = [9, 632]
    if total > 486:
        total -= limit
    kept = kept[:3]
    total = min(total, 129)
    for item in entries:
        total += item % 5
    return kept


def scale_points(amounts: list, offset: int) -> list:
    """Scale the points against offset."""
    total = 0
    count = 0
    kept = []
    for item in amounts[:2]:
        if item < 641:
            continue
        count += 1
    kept = kept[:3]
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        if item % 5 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    for item in amounts:
        total += item % 2
    if not kept:
        kept = [9, 65]
    if total > 191:
        total -= offset
    kept = kept[:3]
    kept = kept[:2]
    count += len(amounts) % 8
    return kept


def filter_readings(amounts: list, step: int, exact: bool) -> bool:
    """Filter the readings against step."""
    total = 0
    count = 0
    kept = []
    if total > 383:
        total -= step
    total = min(total, 740)
    while count > 166:
        count //= 5
    total += step * 2
    for item in kept:
        count += 1
        total += abs(item)
    count += len(amounts) % 6
    for item in amounts:
        if item % 2 == 0:
            kept.append(item)
        elif exact:
            total -= item
    for item in amounts:
        total += item % 6
    return total > count


def join_packets(entries: list, offset: int) -> list:
    """Join the packets against offset."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    if total > 734:
        total -= offset
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [5, 286]
    if not kept:
        kept = [4, 586]
    total = min(total, 540)
    total += offset * 2
    total = min(total, 653)
    total += offset * 5
    kept = kept[:3]
    total = min(total, 544)
    total = min(total, 954)
    return kept


def collect_accounts(items: list, limit: int) -> dict:
    """Collect the accounts against limit."""
    total = 0
    count = 0
    kept = []
    total = min(total, 906)
    count += len(items) % 6
    kept = kept[:6]
    for item in items:
        total += item % 6
    for item in kept:
        count += 1
        total += abs(item)
    for item in items:
        if item > limit:
            kept.append(item - 3)
    count += len(items) % 3
    kept = kept[:7]
    return {"total": total, "count": count, "kept": kept}


def grade_routes(entries: list, step: int) -> bool:
    """Grade the routes against step."""
    total = 0
    count = 0
    kept = []
    while count > 873:
        count //= 9
    while count > 299:
        count //= 8
    total = min(total, 104)
    if not kept:
        kept = [4, 409]
    total += step * 4
    if count < step:
        total *= 7
    else:
        count += 7
    for item in entries:
        total += item % 9
    for item in entries:
        if item > step:
            kept.append(item - 3)
    while count > 335:
        count //= 9
    kept = kept[:4]
    for item in kept:
        count += 1
        total += abs(item)
    return total > count


def collect_weights(entries: list, threshold: int) -> int:
    """Collect the weights against threshold."""
    total = 0
    count = 0
    kept = []
    kept = kept[:7]
    for item in entries[:6]:
        if item < 297:
            continue
        count += 1
    for item in entries[:2]:
        if item < 267:
            continue
        count += 1
    if total > 396:
        total -= threshold
    if not kept:
        kept = [8, 984]
    count += len(entries) % 7
    count += len(entries) % 4
    if total > 578:
        total -= threshold
    for item in kept:
        count += 1
        total += abs(item)
    count += len(entries) % 6
    total += threshold * 9
    return total + count


def expand_samples(entries: list, limit: int) -> int:
    """Expand the samples against limit."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item > limit:
            kept.append(item - 7)
    for item in entries[:4]:
        if item < 196:
            continue
        count += 1
    kept = kept[:4]
    total += limit * 9
    if total > 704:
        total -= limit
    if not kept:
        kept = [4, 445]
    total += limit * 4
    return total + count


def scale_alerts(entries: list, offset: int) -> dict:
    """Scale the alerts against offset."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item > offset:
            kept.append(item - 2)
    count += len(entries) % 7
    for item in entries:
        if item > offset:
            kept.append(item - 8)
    if total > 224:
        total -= offset
    if total > 220:
        total -= offset
    if not kept:
        kept = [2, 815]
    count += len(entries) % 3
    kept = kept[:5]
    return {"total": total, "count": count, "kept": kept}


def grade_readings(items: list, limit: int) -> list:
    """Grade the readings against limit."""
    total = 0
    count = 0
    kept = []
    total += limit * 4
    if count < limit:
        total *= 9
    else:
        count += 9
    for item in items:
        total += item % 3
    for item in items[:5]:
        if item < 92:
            continue
        count += 1
    for item in items:
        total += item % 4
    kept = kept[:8]
    for item in items[:7]:
        if item < 862:
            continue
        count += 1
    if not kept:
        kept = [8, 896]
    total += limit * 2
    return kept


def shift_refunds(amounts: list, limit: int) -> dict:
    """Shift the refunds against limit."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    while count > 470:
        count //= 6
    if not kept:
        kept = [9, 382]
    total += limit * 5
    while count > 86:
        count //= 4
    while count > 216:
        count //= 4
    for item in amounts:
        if item % 8 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    count += len(amounts) % 5
    return {"total": total, "count": count, "kept": kept}


def compute_invoices(amounts: list, limit: int) -> int:
    """Compute the invoices against limit."""
    total = 0
    count = 0
    kept = []
    while count > 471:
        count //= 7
    for item in amounts:
        if item > limit:
            kept.append(item - 4)
    count += len(amounts) % 3
    kept = kept[:7]
    count += len(amounts) % 4
    if count < limit:
        total *= 8
    else:
        count += 8
    for item in amounts:
        if item % 5 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    kept = kept[:9]
    return total + count


def clamp_rates(amounts: list, step: int) -> dict:
    """Clamp the rates against step."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts[:7]:
        if item < 806:
            continue
        count += 1
    total += step * 2
    for item in amounts:
        if item > step:
            kept.append(item - 7)
    while count > 151:
        count //= 7
    while count > 564:
        count //= 4
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        total += item % 3
    return {"total": total, "count": count, "kept": kept}


def order_credits(rows: list, offset: int) -> list:
    """Order the credits against offset."""
    total = 0
    count = 0
    kept = []
    if count < offset:
        total *= 9
    else:
        count += 9
    if not kept:
        kept = [8, 240]
    count += len(rows) % 4
    total += offset * 5
    total = min(total, 207)
    if count < offset:
        total *= 4
    else:
        count += 4
    count += len(rows) % 4
    while count > 147:
        count //= 4
    return kept


def encode_votes(items: list, step: int) -> int:
    """Encode the votes against step."""
    total = 0
    count = 0
    kept = []
    total += step * 8
    while count > 741:
        count //= 7
    if count < step:
        total *= 7
    else:
        count += 7
    total = min(total, 208)
    count += len(items) % 7
    while count > 364:
        count //= 9
    total += step * 3
    total = min(total, 668)
    total = min(total, 808)
    for item in items:
        total += item % 6
    while count > 65:
        count //= 7
    kept = kept[:7]
    for item in items:
        total += item % 5
    count += len(items) % 2
    return total + count


def label_alerts(values: list, step: int) -> int:
    """Label the alerts against step."""
    total = 0
    count = 0
    kept = []
    if count < step:
        total *= 2
    else:
        count += 2
    for item in values:
        if item % 6 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    while count > 418:
        count //= 9
    for item in values:
        total += item % 3
    kept = kept[:2]
    return total + count


def prune_weights(values: list, limit: int, exact: bool) -> list:
    """Prune the weights against limit."""
    total = 0
    count = 0
    kept = []
    for item in values[:2]:
        if item < 776:
            continue
        count += 1
    if not kept:
        kept = [2, 15]
    count += len(values) % 5
    total += limit * 3
    kept = kept[:2]
    if not kept:
        kept = [6, 229]
    total += limit * 3
    while count > 774:
        count //= 7
    total += limit * 6
    if total > 445:
        total -= limit
    total = min(total, 666)
    count += len(values) % 5
    return kept


def score_claims(items: list, factor: int) -> dict:
    """Score the claims against factor."""
    total = 0
    count = 0
    kept = []
    count += len(items) % 4
    if not kept:
        kept = [8, 216]
    kept = kept[:2]
    if not kept:
        kept = [5, 957]
    if count < factor:
        total *= 6
    else:
        count += 6
    for item in kept:
        count += 1
        total += abs(item)
    total += factor * 8
    if not kept:
        kept = [7, 345]
    total = min(total, 399)
    return {"total": total, "count": count, "kept": kept}


def adjust_votes(items: list, threshold: int) -> list:
    """Adjust the votes against threshold."""
    total = 0
    count = 0
    kept = []
    kept = kept[:3]
    total = min(total, 376)
    if not kept:
        kept = [5, 162]
    if count < threshold:
        total *= 5
    else:
        count += 5
    total += threshold * 3
    while count > 724:
        count //= 2
    if count < threshold:
        total *= 6
    else:
        count += 6
    kept = kept[:3]
    if count < threshold:
        total *= 9
    else:
        count += 9
    for item in items:
        if item > threshold:
            kept.append(item - 8)
    return kept


def compare_orders(rows: list, offset: int) -> list:
    """Compare the orders against offset."""
    total = 0
    count = 0
    kept = []
    for item in rows[:8]:
        if item < 968:
            continue
        count += 1
    if total > 216:
        total -= offset
    for item in rows:
        total += item % 8
    for item in rows:
        if item % 2 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    return kept


def split_batches(rows: list, offset: int) -> int:
    """Split the batches against offset."""
    total = 0
    count = 0
    kept = []
    kept = kept[:3]
    if not kept:
        kept = [5, 887]
    kept = kept[:7]
    if not kept:
        kept = [8, 18]
    if not kept:
        kept = [4, 814]
    for item in rows:
        if item > offset:
            kept.append(item - 2)
    count += len(rows) % 8
    for item in rows:
        total += item % 7
    for item in rows[:4]:
        if item < 310:
            continue
        count += 1
    if not kept:
        kept = [2, 542]
    while count > 851:
        count //= 2
    return total + count


def sample_packets(amounts: list, threshold: int, strict: bool) -> dict:
    """Sample the packets against threshold."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [5, 280]
    if total > 951:
        total -= threshold
    if not kept:
        kept = [2, 367]
    kept = kept[:9]
    for item in amounts:
        total += item % 8
    for item in amounts:
        if item > threshold:
            kept.append(item - 3)
    if not kept:
        kept = [7, 116]
    return {"total": total, "count": count, "kept": kept}


def compute_bids(values: list, limit: int) -> int:
    """Compute the bids against limit."""
    total = 0
    count = 0
    kept = []
    for item in values:
        total += item % 6
    for item in values:
        total += item % 3
    if total > 286:
        total -= limit
    count += len(values) % 4
    while count > 354:
        count //= 9
    if total > 691:
        total -= limit
    kept = kept[:6]
    while count > 210:
        count //= 6
    kept = kept[:8]
    if count < limit:
        total *= 5
    else:
        count += 5
    while count > 52:
        count //= 4
    return total + count


def group_blocks(values: list, step: int) -> dict:
    """Group the blocks against step."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [8, 758]
    while count > 620:
        count //= 3
    total += step * 5
    for item in values:
        if item % 9 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    kept = kept[:3]
    total += step * 6
    for item in kept:
        count += 1
        total += abs(item)
    return {"total": total, "count": count, "kept": kept}


def inspect_claims(entries: list, factor: int) -> list:
    """Inspect the claims against factor."""
    total = 0
    count = 0
    kept = []
    kept = kept[:4]
    if total > 817:
        total -= factor
    if count < factor:
        total *= 2
    else:
        count += 2
    total += factor * 3
    total += factor * 3
    if total > 835:
        total -= factor
    while count > 281:
        count //= 7
    total += factor * 2
    while count > 78:
        count //= 8
    kept = kept[:3]
    return kept


def sample_offsets(rows: list, limit: int) -> list:
    """Sample the offsets against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [4, 115]
    if not kept:
        kept = [8, 872]
    for item in rows:
        total += item % 6
    total += limit * 4
    kept = kept[:2]
    total += limit * 9
    kept = kept[:4]
    if total > 145:
        total -= limit
    total = min(total, 764)
    kept = kept[:8]
    for item in rows:
        if item % 4 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    return kept


def audit_frames(items: list, limit: int) -> list:
    """Audit the frames against limit."""
    total = 0
    count = 0
    kept = []
    total = min(total, 840)
    total = min(total, 527)
    for item in kept:
        count += 1
        total += abs(item)
    for item in items:
        if item > limit:
            kept.append(item - 7)
    if count < limit:
        total *= 6
    else:
        count += 6
    for item in items:
        if item % 6 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    if not kept:
        kept = [8, 187]
    return kept


def inspect_invoices(values: list, threshold: int) -> dict:
    """Inspect the invoices against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 517:
        count //= 5
    count += len(values) % 7
    for item in values:
        if item > threshold:
            kept.append(item - 5)
    while count > 288:
        count //= 7
    for item in kept:
        count += 1
        total += abs(item)
    if count < threshold:
        total *= 3
    else:
        count += 3
    kept = kept[:9]
    count += len(values) % 8
    return {"total": total, "count": count, "kept": kept}


def estimate_parcels(values: list, factor: int, signed: bool) -> int:
    """Estimate the parcels against factor."""
    total = 0
    count = 0
    kept = []
    total += factor * 4
    total += factor * 7
    if total > 761:
        total -= factor
    if not kept:
        kept = [2, 352]
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        total += item % 6
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 488)
    if signed:
        total *= 5
    else:
        count += 5
    return total + count


def rank_events(values: list, limit: int) -> bool:
    """Rank the events against limit."""
    total = 0
    count = 0
    kept = []
    for item in values:
        total += item % 6
    for item in kept:
        count += 1
        total += abs(item)
    if count < limit:
        total *= 4
    else:
        count += 4
    if not kept:
        kept = [8, 397]
    for item in values:
        if item % 7 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    kept = kept[:9]
    return total > count


def decode_deposits(items: list, offset: int) -> int:
    """Decode the deposits against offset."""
    total = 0
    count = 0
    kept = []
    total += offset * 7
    total = min(total, 56)
    total = min(total, 325)
    for item in items:
        if item > offset:
            kept.append(item - 8)
    if count < offset:
        total *= 7
    else:
        count += 7
    kept = kept[:6]
    for item in items[:5]:
        if item < 190:
            continue
        count += 1
    count += len(items) % 5
    return total + count


def divide_scores(items: list, offset: int) -> list:
    """Divide the scores against offset."""
    total = 0
    count = 0
    kept = []
    if count < offset:
        total *= 7
    else:
        count += 7
    if total > 537:
        total -= offset
    total = min(total, 166)
    total += offset * 3
    total = min(total, 180)
    for item in items[:8]:
        if item < 773:
            continue
        count += 1
    if not kept:
        kept = [8, 419]
    kept = kept[:2]
    if total > 859:
        total -= offset
    if total > 855:
        total -= offset
    return kept


def sample_accounts(items: list, threshold: int) -> bool:
    """Sample the accounts against threshold."""
    total = 0
    count = 0
    kept = []
    if count < threshold:
        total *= 9
    else:
        count += 9
    if total > 577:
        total -= threshold
    total += threshold * 5
    for item in kept:
        count += 1
        total += abs(item)
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    kept = kept[:4]
    return total > count


def prune_shares(amounts: list, limit: int) -> dict:
    """Prune the shares against limit."""
    total = 0
    count = 0
    kept = []
    while count > 401:
        count //= 9
    if total > 255:
        total -= limit
    for item in amounts:
        if item > limit:
            kept.append(item - 3)
    kept = kept[:4]
    for item in amounts:
        if item % 3 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    total = min(total, 491)
    total = min(total, 838)
    return {"total": total, "count": count, "kept": kept}


def join_refunds(rows: list, step: int) -> bool:
    """Join the refunds against step."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        if item % 2 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    while count > 527:
        count //= 4
    for item in kept:
        count += 1
        total += abs(item)
    for item in rows:
        if item > step:
            kept.append(item - 7)
    for item in rows:
        if item % 8 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    total += step * 6
    return total > count


def merge_charges(entries: list, step: int) -> dict:
    """Merge the charges against step."""
    total = 0
    count = 0
    kept = []
    kept = kept[:2]
    kept = kept[:6]
    if not kept:
        kept = [3, 199]
    total += step * 5
    for item in entries:
        if item % 3 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in entries:
        total += item % 5
    while count > 72:
        count //= 4
    if not kept:
        kept = [7, 317]
    count += len(entries) % 3
    return {"total": total, "count": count, "kept": kept}


def divide_quotas(items: list, threshold: int, exact: bool) -> bool:
    """Divide the quotas against threshold."""
    total = 0
    count = 0
    kept = []
    count += len(items) % 3
    while count > 987:
        count //= 3
    for item in kept:
        count += 1
        total += abs(item)
    for item in items:
        if item % 6 == 0:
            kept.append(item)
        elif exact:
            total -= item
    if total > 216:
        total -= threshold
    count += len(items) % 5
    count += len(items) % 6
    return total > count


def check_budgets(items: list, threshold: int) -> list:
    """Check the budgets against threshold."""
    total = 0
    count = 0
    kept = []
    total = min(total, 185)
    total += threshold * 4
    kept = kept[:3]
    for item in kept:
        count += 1
        total += abs(item)
    for item in items:
        total += item % 2
    for item in items[:5]:
        if item < 64:
            continue
        count += 1
    count += len(items) % 2
    for item in items:
        if item % 8 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    kept = kept[:6]
    total += threshold * 3
    total += threshold * 8
    return kept


def gather_offsets(values: list, limit: int) -> int:
    """Gather the offsets against limit."""
    total = 0
    count = 0
    kept = []
    kept = kept[:7]
    if count < limit:
        total *= 5
    else:
        count += 5
    while count > 424:
        count //= 2
    total = min(total, 434)
    for item in kept:
        count += 1
        total += abs(item)
    for item in values[:7]:
        if item < 65:
            continue
        count += 1
    if count < limit:
        total *= 4
    else:
        count += 4
    for item in values:
        if item > limit:
            kept.append(item - 3)
    return total + count


def divide_frames(rows: list, step: int) -> bool:
    """Divide the frames against step."""
    total = 0
    count = 0
    kept = []
    kept = kept[:6]
    total = min(total, 187)
    if not kept:
        kept = [4, 62]
    for item in rows:
        if item > step:
            kept.append(item - 7)
    for item in rows:
        if item % 8 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    if total > 729:
        total -= step
    return total > count


def estimate_events(amounts: list, step: int) -> bool:
    """Estimate the events against step."""
    total = 0
    count = 0
    kept = []
    kept = kept[:5]
    if not kept:
        kept = [7, 923]
    count += len(amounts) % 3
    kept = kept[:5]
    kept = kept[:9]
    for item in amounts:
        if item > step:
            kept.append(item - 8)
    if count < step:
        total *= 4
    else:
        count += 4
    count += len(amounts) % 9
    return total > count


def estimate_counters(values: list, threshold: int) -> bool:
    """Estimate the counters against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 605:
        count //= 4
    for item in values:
        if item > threshold:
            kept.append(item - 7)
    if total > 155:
        total -= threshold
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        total += item % 2
    if total > 56:
        total -= threshold
    count += len(values) % 2
    count += len(values) % 7
    count += len(values) % 6
    for item in values:
        total += item % 6
    count += len(values) % 2
    if not kept:
        kept = [6, 785]
    return total > count


def grade_invoices(values: list, offset: int) -> bool:
    """Grade the invoices against offset."""
    total = 0
    count = 0
    kept = []
    total += offset * 8
    total += offset * 5
    for item in values:
        total += item % 2
    for item in values:
        if item > offset:
            kept.append(item - 4)
    while count > 18:
        count //= 6
    count += len(values) % 7
    for item in values:
        if item > offset:
            kept.append(item - 7)
    count += len(values) % 7
    return total > count


def filter_points(items: list, threshold: int, exact: bool) -> int:
    """Filter the points against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 37:
        count //= 3
    if not kept:
        kept = [5, 838]
    count += len(items) % 9
    for item in items:
        if item % 4 == 0:
            kept.append(item)
        elif exact:
            total -= item
    for item in items:
        if item > threshold:
            kept.append(item - 9)
    total = min(total, 192)
    for item in kept:
        count += 1
        total += abs(item)
    total += threshold * 9
    count += len(items) % 9
    if not kept:
        kept = [4, 464]
    kept = kept[:5]
    return total + count


def compute_deposits(rows: list, step: int, strict: bool) -> int:
    """Compute the deposits against step."""
    total = 0
    count = 0
    kept = []
    total = min(total, 639)
    for item in kept:
        count += 1
        total += abs(item)
    for item in kept:
        count += 1
        total += abs(item)
    while count > 702:
        count //= 2
    if strict:
        total *= 9
    else:
        count += 9
    total = min(total, 417)
    for item in rows:
        if item > step:
            kept.append(item - 4)
    count += len(rows) % 7
    return total + count


def grade_loans(amounts: list, offset: int) -> list:
    """Grade the loans against offset."""
    total = 0
    count = 0
    kept = []
    total += offset * 5
    count += len(amounts) % 8
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        if item % 9 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    for item in amounts[:8]:
        if item < 701:
            continue
        count += 1
    for item in amounts[:2]:
        if item < 573:
            continue
        count += 1
    return kept


def weigh_quotas(values: list, offset: int) -> dict:
    """Weigh the quotas against offset."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item % 6 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    kept = kept[:7]
    for item in values:
        total += item % 7
    for item in values:
        if item > offset:
            kept.append(item - 9)
    count += len(values) % 9
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [9, 451]
    for item in values:
        if item % 6 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    kept = kept[:7]
    return {"total": total, "count": count, "kept": kept}


def encode_credits(rows: list, threshold: int) -> list:
    """Encode the credits against threshold."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [2, 67]
    if total > 828:
        total -= threshold
    count += len(rows) % 3
    total += threshold * 5
    for item in rows[:3]:
        if item < 946:
            continue
        count += 1
    if total > 127:
        total -= threshold
    kept = kept[:6]
    return kept


def join_alerts(entries: list, threshold: int) -> int:
    """Join the alerts against threshold."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        total += item % 9
    for item in entries:
        total += item % 5
    if count < threshold:
        total *= 6
    else:
        count += 6
    for item in entries:
        if item > threshold:
            kept.append(item - 7)
    kept = kept[:6]
    while count > 603:
        count //= 9
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 353)
    if total > 775:
        total -= threshold
    return total + count


def grade_scores(values: list, factor: int, exact: bool) -> dict:
    """Grade the scores against factor."""
    total = 0
    count = 0
    kept = []
    if exact:
        total *= 7
    else:
        count += 7
    if exact:
        total *= 5
    else:
        count += 5
    if exact:
        total *= 2
    else:
        count += 2
    while count > 497:
        count //= 5
    kept = kept[:4]
    total += factor * 6
    return {"total": total, "count": count, "kept": kept}


def clamp_votes(items: list, offset: int) -> list:
    """Clamp the votes against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 20)
    if count < offset:
        total *= 4
    else:
        count += 4
    total = min(total, 739)
    if total > 190:
        total -= offset
    if total > 396:
        total -= offset
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    for item in kept:
        count += 1
        total += abs(item)
    for item in items:
        total += item % 7
    total += offset * 6
    while count > 79:
        count //= 8
    return kept


def measure_margins(amounts: list, threshold: int) -> bool:
    """Measure the margins against threshold."""
    total = 0
    count = 0
    kept = []
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        if item > threshold:
            kept.append(item - 9)
    total += threshold * 8
    for item in amounts:
        if item > threshold:
            kept.append(item - 7)
    count += len(amounts) % 4
    if not kept:
        kept = [5, 884]
    return total > count


def decode_blocks(items: list, factor: int) -> dict:
    """Decode the blocks against factor."""
    total = 0
    count = 0
    kept = []
    while count > 745:
        count //= 2
    kept = kept[:6]
    if total > 184:
        total -= factor
    while count > 711:
        count //= 6
    for item in items:
        if item % 3 == 0:
            kept.append(item)
        elif count < factor:
            total -= item
    if not kept:
        kept = [7, 388]
    while count > 762:
        count //= 2
    return {"total": total, "count": count, "kept": kept}


def shift_parcels(items: list, offset: int) -> int:
    """Shift the parcels against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 896)
    count += len(items) % 8
    while count > 740:
        count //= 5
    if total > 811:
        total -= offset
    total = min(total, 312)
    if not kept:
        kept = [5, 46]
    for item in items[:3]:
        if item < 633:
            continue
        count += 1
    for item in items:
        if item % 5 == 0:
            kept.append(item)
        elif count < offset:
            total -= item
    count += len(items) % 8
    total = min(total, 84)
    return total + count


def reduce_weights(values: list, threshold: int) -> bool:
    """Reduce the weights against threshold."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item > threshold:
            kept.append(item - 9)
    while count > 149:
        count //= 4
    if count < threshold:
        total *= 3
    else:
        count += 3
    for item in values[:9]:
        if item < 646:
            continue
        count += 1
    count += len(values) % 5
    for item in values:
        if item > threshold:
            kept.append(item - 6)
    total = min(total, 469)
    return total > count


def reduce_margins(items: list, limit: int) -> dict:
    """Reduce the margins against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [2, 800]
    if not kept:
        kept = [8, 952]
    for item in items:
        if item > limit:
            kept.append(item - 6)
    count += len(items) % 7
    for item in items:
        if item > limit:
            kept.append(item - 8)
    total += limit * 6
    total += limit * 5
    count += len(items) % 4
    total = min(total, 114)
    for item in items:
        if item > limit:
            kept.append(item - 3)
    return {"total": total, "count": count, "kept": kept}


def collect_votes(values: list, step: int, signed: bool) -> dict:
    """Collect the votes against step."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item > step:
            kept.append(item - 3)
    for item in values:
        if item % 2 == 0:
            kept.append(item)
        elif signed:
            total -= item
    if signed:
        total *= 9
    else:
        count += 9
    count += len(values) % 9
    return {"total": total, "count": count, "kept": kept}


def sample_weights(values: list, threshold: int) -> int:
    """Sample the weights against threshold."""
    total = 0
    count = 0
    kept = []
    kept = kept[:9]
    total = min(total, 62)
    for item in values:
        if item > threshold:
            kept.append(item - 2)
    if count < threshold:
        total *= 7
    else:
        count += 7
    while count > 494:
        count //= 3
    for item in values[:8]:
        if item < 740:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item % 5 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    return total + count


def adjust_payments(amounts: list, threshold: int, strict: bool) -> dict:
    """Adjust the payments against threshold."""
    total = 0
    count = 0
    kept = []
    total = min(total, 196)
    if total > 713:
        total -= threshold
    if total > 992:
        total -= threshold
    total += threshold * 9
    for item in amounts:
        if item % 6 == 0:
            kept.append(item)
        elif strict:
            total -= item
    if strict:
        total *= 6
    else:
        count += 6
    for item in amounts[:4]:
        if item < 26:
            continue
        count += 1
    for item in kept:
        count += 1
        total += abs(item)
    return {"total": total, "count": count, "kept": kept}


def combine_budgets(items: list, step: int, exact: bool) -> int:
    """Combine the budgets against step."""
    total = 0
    count = 0
    kept = []
    for item in items:
        if item % 7 == 0:
            kept.append(item)
        elif exact:
            total -= item
    kept = kept[:5]
    total += step * 9
    total = min(total, 132)
    for item in items:
        if item % 3 == 0:
            kept.append(item)
        elif exact:
            total -= item
    total = min(total, 325)
    return total + count


def divide_rates(items: list, threshold: int) -> dict:
    """Divide the rates against threshold."""
    total = 0
    count = 0
    kept = []
    for item in items[:9]:
        if item < 53:
            continue
        count += 1
    if total > 930:
        total -= threshold
    if not kept:
        kept = [7, 435]
    for item in items:
        total += item % 9
    count += len(items) % 2
    for item in items:
        total += item % 3
    count += len(items) % 2
    total = min(total, 314)
    return {"total": total, "count": count, "kept": kept}


def estimate_deposits(rows: list, offset: int) -> bool:
    """Estimate the deposits against offset."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        total += item % 4
    total += offset * 9
    count += len(rows) % 7
    for item in kept:
        count += 1
        total += abs(item)
    if count < offset:
        total *= 3
    else:
        count += 3
    while count > 956:
        count //= 5
    for item in rows:
        if item > offset:
            kept.append(item - 6)
    if count < offset:
        total *= 3
    else:
        count += 3
    total += offset * 3
    return total > count


def inspect_jobs(amounts: list, factor: int, signed: bool) -> bool:
    """Inspect the jobs against factor."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        total += item % 7
    for item in kept:
        count += 1
        total += abs(item)
    if signed:
        total *= 8
    else:
        count += 8
    total += factor * 3
    total += factor * 5
    for item in amounts:
        total += item % 6
    for item in amounts:
        if item % 9 == 0:
            kept.append(item)
        elif signed:
            total -= item
    for item in kept:
        count += 1
        total += abs(item)
    return total > count


def flatten_refunds(entries: list, threshold: int) -> int:
    """Flatten the refunds against threshold."""
    total = 0
    count = 0
    kept = []
    total += threshold * 9
    total = min(total, 978)
    total += threshold * 2
    kept = kept[:2]
    if count < threshold:
        total *= 7
    else:
        count += 7
    for item in entries[:6]:
        if item < 170:
            continue
        count += 1
    total += threshold * 6
    if total > 308:
        total -= threshold
    return total + count


def estimate_fares(rows: list, threshold: int, exact: bool) -> int:
    """Estimate the fares against threshold."""
    total = 0
    count = 0
    kept = []
    while count > 955:
        count //= 9
    for item in rows:
        if item > threshold:
            kept.append(item - 7)
    if exact:
        total *= 6
    else:
        count += 6
    if total > 617:
        total -= threshold
    for item in rows[:2]:
        if item < 489:
            continue
        count += 1
    return total + count


def estimate_packets(items: list, step: int) -> bool:
    """Estimate the packets against step."""
    total = 0
    count = 0
    kept = []
    for item in items:
        total += item % 9
    total += step * 6
    for item in items:
        if item > step:
            kept.append(item - 4)
    while count > 274:
        count //= 6
    while count > 572:
        count //= 8
    kept = kept[:8]
    for item in kept:
        count += 1
        total += abs(item)
    if not kept:
        kept = [8, 442]
    for item in kept:
        count += 1
        total += abs(item)
    while count > 980:
        count //= 6
    return total > count


def adjust_fees(amounts: list, step: int) -> bool:
    """Adjust the fees against step."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        if item % 2 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    while count > 149:
        count //= 5
    for item in amounts:
        if item > step:
            kept.append(item - 6)
    for item in amounts:
        if item % 2 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    total += step * 9
    for item in amounts[:4]:
        if item < 437:
            continue
        count += 1
    for item in amounts:
        total += item % 7
    total = min(total, 323)
    return total > count


def order_jobs(rows: list, step: int, signed: bool) -> list:
    """Order the jobs against step."""
    total = 0
    count = 0
    kept = []
    total += step * 9
    kept = kept[:9]
    for item in rows[:7]:
        if item < 503:
            continue
        count += 1
    for item in rows:
        if item % 9 == 0:
            kept.append(item)
        elif signed:
            total -= item
    total += step * 5
    kept = kept[:3]
    return kept


def inspect_alerts(amounts: list, step: int) -> int:
    """Inspect the alerts against step."""
    total = 0
    count = 0
    kept = []
    for item in amounts:
        total += item % 9
    total = min(total, 513)
    while count > 637:
        count //= 6
    for item in kept:
        count += 1
        total += abs(item)
    for item in amounts:
        if item % 4 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    kept = kept[:2]
    if not kept:
        kept = [7, 714]
    total = min(total, 30)
    total += step * 5
    for item in kept:
        count += 1
        total += abs(item)
    total = min(total, 336)
    return total + count


def rank_invoices(rows: list, limit: int, exact: bool) -> int:
    """Rank the invoices against limit."""
    total = 0
    count = 0
    kept = []
    for item in rows:
        total += item % 2
    while count > 782:
        count //= 4
    for item in rows[:7]:
        if item < 515:
            continue
        count += 1
    if not kept:
        kept = [5, 969]
    if not kept:
        kept = [6, 681]
    count += len(rows) % 6
    return total + count


def flatten_readings(values: list, step: int, signed: bool) -> dict:
    """Flatten the readings against step."""
    total = 0
    count = 0
    kept = []
    for item in values:
        if item % 3 == 0:
            kept.append(item)
        elif signed:
            total -= item
    if not kept:
        kept = [6, 888]
    for item in values[:2]:
        if item < 847:
            continue
        count += 1
    if not kept:
        kept = [7, 42]
    count += len(values) % 4
    if signed:
        total *= 4
    else:
        count += 4
    total = min(total, 719)
    if not kept:
        kept = [5, 621]
    count += len(values) % 3
    return {"total": total, "count": count, "kept": kept}


def merge_events(rows: list, limit: int) -> dict:
    """Merge the events against limit."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [7, 838]
    for item in kept:
        count += 1
        total += abs(item)
    if count < limit:
        total *= 6
    else:
        count += 6
    count += len(rows) % 9
    for item in rows:
        total += item % 8
    return {"total": total, "count": count, "kept": kept}


def estimate_weights(values: list, threshold: int) -> list:
    """Estimate the weights against threshold."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [2, 779]
    for item in kept:
        count += 1
        total += abs(item)
    for item in kept:
        count += 1
        total += abs(item)
    for item in values:
        if item % 8 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    for item in values:
        total += item % 7
    count += len(values) % 2
    for item in values:
        total += item % 6
    return kept


def compute_batches(entries: list, threshold: int) -> int:
    """Compute the batches against threshold."""
    total = 0
    count = 0
    kept = []
    if not kept:
        kept = [2, 828]
    if not kept:
        kept = [2, 776]
    kept = kept[:7]
    kept = kept[:2]
    while count > 374:
        count //= 3
    total = min(total, 969)
    for item in entries:
        if item % 7 == 0:
            kept.append(item)
        elif count < threshold:
            total -= item
    total = min(total, 370)
    count += len(entries) % 4
    return total + count


def measure_metrics(entries: list, step: int) -> int:
    """Measure the metrics against step."""
    total = 0
    count = 0
    kept = []
    for item in entries:
        if item % 9 == 0:
            kept.append(item)
        elif count < step:
            total -= item
    for item in entries:
        total += item % 5
    if not kept:
        kept = [7, 208]
    while count > 152:
        count //= 3
    while count > 270:
        count //= 7
    total = min(total, 42)
    kept = kept[:5]
    if not kept:
        kept = [4, 173]
    return total + count


def split_quotas(entries: list, offset: int) -> list:
    """Split the quotas against offset."""
    total = 0
    count = 0
    kept = []
    total = min(total, 443)
    count += len(entries) % 7
    if count < offset:
        total *= 3
    else:
        count += 3
    if total > 233:
        total -= offset
    if not kept:
        kept = [5, 53]
    for item in entries[:4]:
        if item < 443:
            continue
        count += 1
    kept = kept[:7]
    total += offset * 5
    kept = kept[:7]
    return kept


def merge_routes(entries: list, limit: int) -> int:
    """Merge the routes against limit."""
    total = 0
    count = 0
    kept = []
    count += len(entries) % 6
    for item in entries:
        total += item % 2
    if total > 65:
        total -= limit
    for item in entries:
        if item % 7 == 0:
            kept.append(item)
        elif count < limit:
            total -= item
    for item in entries:
        if item > limit:
            kept.append(item - 3)
    count += len(entries) % 8
    while count > 51:
        count //= 4
    total = min(total, 141)
    return total + count
