"""Model-written programs of the kinds that people and models write. Each prints what any Python 3.11+ prints."""

_ALL = r"""
# generators
def squares():
    n = 0
    while True:
        n += 1
        yield n * n
def first(items, count):
    yield from (item for _, item in zip(range(count), items))
print(list(first(squares(), 5)))
# a generator is read once
once = (x for x in range(3))
print(sum(once), sum(once))
# send and close
def total():
    sofar = 0
    try:
        while True:
            sofar += yield sofar
    finally:
        print("closed at", sofar)
adder = total(); next(adder); adder.send(4); adder.send(5); adder.close()
# changing a list while walking it
items = [1, 2, 2, 3, 4]
for at, item in enumerate(items):
    if item % 2 == 0:
        del items[at]
print(items)
# sets of small numbers
print(list({30, 1, 17, 8}), list(set([9, 2, 9, 1]) - {2}))
# special methods
class Bag:
    def __init__(self, *items): self.items = items
    def __len__(self): return len(self.items)
    def __getitem__(self, at): return self.items[at]
    def __add__(self, other): return Bag(*self, *other)
print(bool(Bag()), list(Bag(1) + Bag(2, 3)), 3 in Bag(3))
# inheritance
class A:
    def name(self): return "A"
class B(A):
    def name(self): return "B" + super().name()
class C(A):
    def name(self): return "C" + super().name()
class D(B, C):
    size = property(lambda self: len(self.name()))
print(D().name(), D().size)
# dataclasses
from dataclasses import dataclass, field, asdict, replace
@dataclass(order=True, frozen=True)
class Item:
    price: int
    tags: list[str] = field(default_factory=list, compare=False)
print(sorted([Item(3), replace(Item(1), tags=["a"])]), asdict(Item(2)))
# enums
from enum import Enum, IntFlag, auto
class Day(Enum):
    MON = auto(); TUE = auto()
print(Day(2), [day.name for day in Day], int(IntFlag("Mode", "R W").W))
# typing
from typing import NamedTuple, Optional, TypeVar, Generic
T = TypeVar("T")
class Box(Generic[T]): pass
class Point(NamedTuple):
    x: int
    y: Optional[int] = None
print(Point(1)._replace(y=2), type(Box[int]()).__name__)
# shortest paths
import heapq
graph = {"a": {"b": 4, "c": 1}, "b": {"d": 1}, "c": {"b": 2, "d": 7}, "d": {}}
best, queue = {}, [(0, "a")]
while queue:
    cost, node = heapq.heappop(queue)
    if node not in best:
        best[node] = cost
        for other, step in graph[node].items():
            heapq.heappush(queue, (cost + step, other))
print(best)
# fractions
from fractions import Fraction
print(sum(Fraction(1, n) for n in range(1, 9)), Fraction("0.125"), Fraction(3.14159).limit_denominator(200))
# decimals
from decimal import Decimal, ROUND_HALF_UP, getcontext
getcontext().prec = 40
print(Decimal("2.675").quantize(Decimal("0.01"), ROUND_HALF_UP), Decimal(2).sqrt())
# dates
from datetime import date, datetime, timedelta, timezone
print(date(2024, 2, 28) + timedelta(2), datetime.strptime("4 July 2041", "%d %B %Y").strftime("%A %j"))
print(datetime.fromtimestamp(2**33, timezone.utc).isoformat())
# calendar
import calendar
print(calendar.monthrange(2100, 2)[1], calendar.isleap(2000), calendar.month_name[3])
# collections
from collections import Counter, OrderedDict, defaultdict, deque, ChainMap
recent = deque(range(9), maxlen=3); recent.rotate(1)
groups = defaultdict(list); groups["a"].append(1)
print(Counter("mississippi").most_common(2), recent, dict(groups), list(OrderedDict(a=1)), ChainMap({1: 2})[1])
# itertools
import itertools as it
print(list(it.accumulate([1, 2, 3])), [(k, len(list(g))) for k, g in it.groupby("aabccc")])
print(len(list(it.permutations(range(5), 3))), list(it.islice(it.cycle("ab"), 3)), list(it.pairwise("abc")))
# memoised recursion
from functools import lru_cache, reduce, cmp_to_key, partial
@lru_cache(None)
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
print(fib(300), reduce(partial(max), [1, 5, 2]), sorted("bca", key=cmp_to_key(lambda a, b: ord(b) - ord(a))))
# deep recursion
import sys
sys.setrecursionlimit(50_000)
def depth(n): return n and 1 + depth(n - 1)
print(depth(20_000), min(sys.maxsize, 10**12))
# regular expressions
import re
print(re.sub(r"(\w+)@(?P<host>\w+)", r"\g<host>:\1", "ann@lab"), re.findall(r"(?<=\$)\d+", "$5 or $70"))
# formatting
print(f"{1234567.891:,.2f}|{0.256:.1%}|{42:08b}|{'x':*^5}|{1e-7}", "%5.1f %s" % (2.25, None), round(2.5))
# strings
import string, textwrap
print("Straße".casefold(), "a-b".translate(str.maketrans("-", "_")), string.capwords("one two"))
print(textwrap.wrap("the quick brown fox", 10), "a,b,,c".rsplit(",", 2))
# unicode
import unicodedata
print(unicodedata.name("é"), "é".encode("cp1252"), "é".encode("utf-16"), ascii("\N{SNOWMAN}"))
# large numbers
import math
print(math.factorial(30), pow(3, -1, 101), 2**200 // 7**20, math.isqrt(10**40), -7 // 2, -7 % 3, (2**70).bit_length())
# floats
import math, cmath
print(0.1 + 0.2, math.fsum([0.1] * 10), round(math.log(10) * math.sin(1), 12), cmath.sqrt(-4), math.comb(40, 20))
# statistics
import statistics
print(statistics.median([5, 1, 4, 2]), round(statistics.stdev([2, 4, 4, 5]), 9), statistics.mode("abb"))
# seeded randomness
import random
random.seed(7)
print(random.random(), random.randint(1, 100), random.sample(range(9), 3))
# json and csv
import csv, io, json
rows = list(csv.DictReader(io.StringIO('name,n\n"Lee, A",3\n')))
print(json.dumps(rows, indent=1), json.loads('{"a": [1e2, null]}'))
# bytes and hashes
import base64, hashlib, struct, zlib
print(hashlib.sha256(b"a").hexdigest()[:12], base64.b64encode(struct.pack("<qh", -2, 7)), zlib.crc32(bytearray(3)))
# searching and copying
import bisect, copy, operator
nested = [[3], [1]]; twin = copy.deepcopy(nested); twin[0].append(0)
print(bisect.bisect([1, 3, 5], 4), sorted(nested, key=operator.itemgetter(0)), twin)
# exceptions
from contextlib import contextmanager, suppress
@contextmanager
def told():
    try: yield
    finally: print("left")
with suppress(KeyError), told():
    try: [][0]
    except IndexError as error: raise KeyError("k") from error
# matching
def kind(value):
    match value:
        case {"size": int(n)} if n > 1: return "large"
        case [first, *rest]: return f"{first} and {len(rest)}"
        case _: return "other"
print([kind(each) for each in ({"size": 2}, (1, 2, 3), "ab")])
# closures and defaults
def remember(x, seen=[]):
    seen.append(x); return seen
remember(1)
print(remember(2), [f() for f in [lambda: n for n in range(3)]], (y := 4) + y)
# graphs and differences
import difflib, graphlib
print(list(graphlib.TopologicalSorter({"b": ["a"], "c": ["b"]}).static_order()))
print(difflib.get_close_matches("appel", ["apple", "pear"]))
# addresses as text
import ipaddress, urllib.parse, html, pathlib
print(urllib.parse.quote("a b/é"), ipaddress.ip_network("10.0.0.0/30").num_addresses, html.escape("<&>"))
print(pathlib.PurePosixPath("a/b.tar.gz").suffixes)
# a script with a main function
def main():
    sieve = [True] * 10_000
    for n in range(2, 100):
        sieve[n * n :: n] = [False] * len(sieve[n * n :: n])
    print(sum(sieve[2:]))
if __name__ == "__main__":
    main()
"""
PROGRAMS = dict(each.split("\n", 1) for each in _ALL.split("\n# ")[1:])
