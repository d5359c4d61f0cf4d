"""A small shop, to try suture on."""

TAX_RATE = 0.2


def with_tax(price):
    """Return the price that the customer pays."""
    return round(price * (1 + TAX_RATE), 2)


def split_bill(total, people):
    """Return what each person owes."""
    return round(total / people, 2)


class Basket:
    """What one customer is buying."""

    def __init__(self):
        self.prices = {}

    def add(self, name, price):
        self.prices[name] = price

    def total(self):
        return with_tax(sum(self.prices.values()))
