"""What the shop sells."""

TAX = 0.2


class Item:
    """Something for sale."""

    currency = "EUR"

    def __init__(self, price):
        self.price = price

    def total(self, count=1):
        return self.price * count

    @staticmethod
    def parse(text):
        return Item(float(text))


class Book(Item):
    """An item with pages."""

    def _weight(self):
        return 1


class SoldOut(Exception):
    """Nothing is left."""


def cheapest(items):
    return min(items, key=Item.total)
