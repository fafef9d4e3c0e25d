import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from counterpanel_engine.equivalence import compare


def pairs(table):
    return [tuple(line.strip().split("  ~  ")) for line in table.strip().splitlines()]


SAME = pairs(r"""
    1/2  ~  0.5
    The Python program prints: `[1, 2, 3]`  ~  [1, 2, 3]
    RM80  ~  80 ringgit
    R1,400  ~  ZAR 1400
    50%  ~  0.5
    1,234.5  ~  1.234,5
    1 000  ~  1e3
    1'000  ~  1_000
    12,34,567  ~  1234567
    2.5 lakh  ~  250,000
    ٣٫٥  ~  3.5
    １２３  ~  123
    3 million  ~  3000000
    3 Millionen  ~  3e6
    200万  ~  2 million
    三千五百  ~  3500
    1億2000万  ~  120,000,000
    百分之五  ~  5%
    two hundred and forty-one  ~  241
    one million two hundred thousand  ~  1.2 million
    minus seven  ~  −7
    two and a half  ~  2½
    three point five  ~  7/2
    two-thirds  ~  \frac23
    half a million  ~  500k
    a dozen  ~  12
    6.02 × 10²³  ~  6.02e23
    $1.5 \times 10^{-3}$  ~  0.0015
    $66  ~  66.0
    $5  ~  5 dollars
    US$5  ~  5 USD
    $5  ~  500 cents
    £5  ~  5 pounds
    $2.5M  ~  2,500,000
    ($1,200)  ~  -1200
    **42**  ~  42.
    5 km  ~  5
    5 km  ~  5000 m
    1,5 m  ~  150 cm
    2 kilometres  ~  2 km
    1.61 km  ~  1 mile
    90 minutes  ~  1 hour 30 minutes
    36 km/h  ~  10 metres per second
    3 m²  ~  3 square meters
    100 °C  ~  212 degrees Fahrenheit
    0 °C  ~  273.15 K
    2 years  ~  24 months
    1 kWh  ~  3.6 MJ
    30^\circ  ~  30 degrees
    30°  ~  \pi/6
    1 apple  ~  1 apples
    3.14  ~  3.14159
    3.14  ~  π
    0.333  ~  1/3
    -1\frac{1}{2}  ~  -1.5
    $\frac{3}{4}$  ~  75%
    \sqrt{12}  ~  2√3
    2\sqrt{3} \text{ cm}  ~  \sqrt{12}
    \sqrt{3+2\sqrt2}  ~  1+\sqrt2
    \sqrt[3]{-8}  ~  -2
    \log_2 8  ~  3
    \binom{5}{2}  ~  10
    (1+i)^2  ~  2i
    2^100  ~  4^50
    (x+1)^2  ~  x² + 2x + 1
    \sin^2 t + \cos^2 t  ~  1
    |x - 1|  ~  |1 - x|
    2\sqrt{x} + 1  ~  1 + 2x^{1/2}
    x = 4  ~  4
    x = 0.333  ~  x = 1/3
    3y = 6x + 9  ~  y = 2x + 3
    1 < x \le 2  ~  (1, 2]
    x > 3  ~  x \in (3, \infty)
    x = \pm 3  ~  x = 3 or x = -3
    x = 1, y = 2  ~  y = 2, x = 1
    (-\infty, 0) \cup (1, 2)  ~  (1, 2) ∪ (-∞, 0)
    \{1, 2\}  ~  {2, 1}
    \emptyset  ~  set()
    [0.5, 2]  ~  [1/2, 2.0]
    {'a': [1, 2], 'b': None}  ~  {"b": None, "a": [1,2]}
    'it\'s'  ~  "it's"
    4 March 2025  ~  2025-03-04
    March 4th, 2025  ~  2025年3月4日
    25/12/2025  ~  Thursday, December 25, 2025
    3 pm  ~  15:00
    noon  ~  12:00 p.m.
    Paris  ~  paris.
    YES  ~  yes
    (B)  ~  B
    The answer is 42.  ~  42
    So the total is $18.  ~  18
    20 - 2 = 18  ~  18
""")

DIFFERENT = pairs(r"""
    5 km  ~  5 m
    5 mW  ~  5 MW
    The output is [1, 2, 4]  ~  [1, 2, 3]
    RM80  ~  AED 80
    5 kg  ~  5 m
    5 °C  ~  5 °F
    1 Mbit  ~  1 MB
    $5  ~  €5
    $5  ~  5 cents
    3 million  ~  3
    1e3  ~  1
    10%  ~  10
    $5m  ~  5
    5k  ~  5
    3  ~  3.14
    3.1  ~  3.14
    12.0  ~  12.04
    1,5  ~  15
    2²  ~  22
    2**3  ~  23
    2 pi  ~  2
    2xy  ~  2
    5!  ~  5
    -7  ~  7
    10^20  ~  10^20+1
    1e-30  ~  0
    \pi + 10^{-40}  ~  \pi
    e^{\pi\sqrt{163}}  ~  262537412640768744
    22/7  ~  π
    -2^2  ~  4
    x = 5  ~  y = 5
    x < 1  ~  x <= 1
    x < 1  ~  -x < -1
    [1, 2]  ~  [2, 1]
    [1, 2]  ~  (1, 2)
    [1, 2)  ~  [1, 2]
    '1'  ~  1
    ['1']  ~  [1]
    'ab'  ~  'Ab'
    'a b'  ~  'a  b'
    b'a'  ~  'a'
    {'a': 1}  ~  {'a': 2}
    4 March 2025  ~  2025-04-03
    3 am  ~  15:00
    yes  ~  No
""")

NEVER_SAME = pairs(r"""
    US$5  ~  CA$5
    5 apples  ~  5 oranges
    5 kg/ms  ~  5 kg/m
    5 Mbps  ~  5 MBps
    5mN  ~  5Nm
    60 rpm  ~  6.283 Hz
    1 year  ~  365.25 days
    100 cats  ~  1 technical_atmosphere
    1.234  ~  1,234
    1.500 €  ~  1.5
    (5)  ~  5
    (5)  ~  -5
    3 million billion  ~  3000000
    2 Billionen  ~  2
    两万五  ~  20005
    not 42  ~  42
    41 or 42  ~  42
    42 or more  ~  42
    at least 5  ~  5
    5+  ~  5
    5 tens  ~  5
    5 hundredths  ~  5
    1 m  ~  m
    1 Gy  ~  1 Sv
    5 below zero  ~  5
    5 percentage points  ~  5
    3 quarters  ~  3
    2 thirds  ~  2
    5 March  ~  5
    5 pm  ~  5
    44 BC  ~  44
    twenty-fifth  ~  4
    one two  ~  3
    00110  ~  110
    1/0  ~  0
    1/0  ~  2/0
    5-10  ~  -5
    5 - 10  ~  6 - 11
    3-1  ~  2-0
    2025-03-04  ~  2018
    03/04/2025  ~  March 4, 2025
    03/04/2025  ~  3 April 2025
    1/2/4  ~  0.125
    March 2025  ~  1 March 2025
    Monday, 25 December 2025  ~  2025-12-25
    3:00  ~  3:00 pm
    True  ~  1
    [True]  ~  [1]
    [0]  ~  0
    (1,)  ~  1
    [[1, 2]]  ~  [1, 2]
    []  ~  {}
    1, 2  ~  2, 1
    1, 2  ~  [1, 2]
    1 or 2  ~  1 and 2
    1 <= x <= 2  ~  1, 2
    x < 1 or x > 2  ~  x < 1, x > 2
    y = 2, x = 1  ~  (2, 1)
    x = 1, y = 2  ~  x = 2, y = 1
    y = 3x  ~  3x
    1 + 1 = 2  ~  3 = 3
    dog  ~  god
    on  ~  no
    (on)  ~  (no)
    3 dog  ~  3 god
    Polish  ~  polish
    CO  ~  Co
    HELLO  ~  hello
    a   b  ~  a b
    'a b'  ~  a   b
    C++  ~  C
    sqrt(x^2)  ~  x
    |x - 100|  ~  100 - x
    \lfloor x/50 + 1/2 \rfloor  ~  0
    \arcsin(\sin(x/9))  ~  x/9
    \log 100  ~  \ln 100
    \sin^{-1} x  ~  1/\sin x
    1/2x  ~  x/2
    f(2)  ~  2f
    \tanh(1000)  ~  1
    1 + e^{-5000}  ~  1
    \pm 3  ~  3
    The answer is not 42.  ~  42
    The answer is 42 million.  ~  42
    The answer is 42. No, wait: 43.  ~  42
    It is not \boxed{42}.  ~  42
    \boxed{42} million  ~  42
    \boxed{41} or \boxed{42}  ~  42
    -\boxed{42}  ~  42
    The width is 5  ~  The height is 5
""")


@pytest.mark.parametrize(("a", "b"), SAME)
def test_same(a, b):
    assert compare(a, b) == compare(b, a) == "same"


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_different(a, b):
    assert compare(a, b) == compare(b, a) == "different"


@pytest.mark.parametrize(("a", "b"), [*NEVER_SAME, ("", ""), (" ", ""), ("'\n\t'", "'\n'")])
def test_never_same(a, b):
    assert compare(a, b) != "same" != compare(b, a)


@pytest.mark.parametrize(
    ("shape", "a", "b", "verdict"),
    [
        ("set", "['pear', 'fig', 'plum']", "Fig, plum and pear.", "same"),
        ("set", "[3, 1, 2]", "{1, 2, 3}", "same"),
        ("set", "(3, 1, 2)", "1, 2, and 3", "same"),
        ("set", "['fig', 'plum']", "- plum\n- fig", "same"),
        ("set", "[1000, 2000]", "2,000 and 1,000", "same"),
        ("set", "[1.5, 2.5]", "2,5; 1,5", "same"),
        ("set", "[7]", "7", "same"),
        ("set", "[]", "∅", "same"),
        ("set", "[(1, 2), (3, 4)]", "(3, 4) and (1, 2)", "same"),
        ("set", "[(1, 2), (3, 4)]", "(3, 4) and (2, 1)", "different"),
        ("set", "[1, 2, 3]", "1, 2", "different"),
        ("set", "[2, 2, 3]", "2, 3", "unsure"),
        ("set", "(0, 1)", "[0, 1]", "unsure"),
        ("set", "[0, 1)", "[0, 1]", "different"),
        ("set", "a and b", "a or b", "unsure"),
        ("set", "['a', 'b']", "['A', 'b']", "unsure"),
        ("sequence", "['b', 'a']", "b, a", "same"),
        ("sequence", "['1', '2']", "1, 2", "same"),
        ("sequence", "[1, 2]", "(1, 2)", "same"),
        ("sequence", "[[1, 2], [3]]", "[(1, 2), (3,)]", "same"),
        ("sequence", "['fig', 'plum']", "1. fig\n2. plum", "same"),
        ("sequence", "[1, 2]", "2 and 1", "different"),
        ("sequence", "{1, 2}", "{2, 1}", "different"),
        ("sequence", "['1']", "[1]", "unsure"),
        ("number", "0042", "42", "same"),
        ("number", "2^10", "1,024", "same"),
        ("quantity", "2 h", "120 min", "same"),
        ("text", '"New  York."', "NEW YORK", "same"),
        ("text", "“Oslo”", "oslo", "same"),
        ("text", "b", "(B)", "same"),
        ("text", "4 July 1776", "July 4, 1776", "same"),
        ("text", "1/2", "0.5", "same"),
        ("text", "5 mW", "5 MW", "different"),
        ("text", "007", "7", "unsure"),
        ("text", "NYC", "New York", "unsure"),
        ("text", "Polish", "polish", "unsure"),
        ("code", "x = 1\n", "x = 1", "same"),
        ("code", "  x = 1", "x = 1", "unsure"),
        ("code", "1.0", "1", "unsure"),
        ("code", "", "", "unsure"),
    ],
)
def test_shapes(shape, a, b, verdict):
    assert compare(a, b, shape) == compare(b, a, shape) == verdict


def test_an_unknown_shape_is_refused():
    with pytest.raises(ValueError, match="unknown shape 'list'"):
        compare("1", "1", "list")


def test_works_on_many_threads_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda pair: compare(*pair), SAME)) == {"same"}


def test_plain_numbers_load_no_heavy_library():
    program = (
        "import sys; from counterpanel_engine.equivalence import compare;"
        "compare('1/2', '50%'); compare('$5', '6 dollars'); compare('5 km', '5'); compare('2^3', '9');"
        "print(sorted({'pint', 'sympy', 'mpmath'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
