"""The standard library of the sandbox. It has no files, so only what is imported while it is built exists."""

import encodings
import importlib
import pkgutil
from contextlib import suppress

# Those with an underscore, and a few others, are what the rest import late.
_MODULES = """
    __future__ _colorize _pydecimal _pylong _strptime abc annotationlib argparse array ast base64 binascii bisect
    calendar cmath codecs collections collections.abc colorsys configparser contextlib contextvars copy copyreg csv
    dataclasses datetime decimal difflib email.utils enum errno fnmatch fractions functools gc graphlib hashlib heapq
    hmac html html.parser inspect io ipaddress itertools json keyword linecache locale logging math numbers operator
    os os.path pathlib pickle pprint queue random re reprlib secrets shlex statistics string stringprep struct
    textwrap threading time timeit tokenize tomllib traceback types typing unicodedata unittest urllib.parse uuid
    warnings weakref xml.etree.ElementTree zlib
"""
_CODECS = ("ascii", "base64", "charmap", "cp125", "cp437", "hex", "idna", "iso8859", "latin", "puny", "raw", "rot", "u")


def load() -> None:
    codecs = [each.name for each in pkgutil.iter_modules(encodings.__path__) if each.name.startswith(_CODECS)]
    for name in [*_MODULES.split(), *(f"encodings.{codec}" for codec in codecs)]:
        with suppress(ImportError):
            importlib.import_module(name)
