"""Reduces a file to a size: a table to its summary and sample rows, a document to its most relevant passages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from counterpanel_engine.material import relevance
from counterpanel_engine.material.attachments import Attachment
from counterpanel_engine.material.contents import Contents
from counterpanel_engine.material.sections import BETWEEN_CELLS, clipped
from counterpanel_engine.material.summaries import size_line, summary_of
from counterpanel_engine.material.tables import Table

FEWEST_BYTES = 700
"""Of a file, below which nothing useful could be shown."""
SMALL_TABLE_BYTES = 2000
"""A summary would save little on such a table, and lose the order of its rows."""
_PASSAGE_BYTES = 500
# A long line is cut after a sentence, else between words, else anywhere but in a number.
_PIECE = re.compile(
    r".{1,400}$|.{100,400}(?:[.!?](?=\s)|[。！？])|.{100,400}(?=\s\D)|.{100,200}(?<![\d.,-])|.{1,200}", re.DOTALL
)
_LONGEST_LINE = 400
_MOST_SAMPLE_ROWS = 40


def size_of(words: str) -> int:
    """Bytes follow tokens more closely than characters do, from one script to another."""
    return len(words.encode())


def reduced(file: Attachment, question: str, most_bytes: int) -> Attachment:
    """Always from the whole text, whatever the file was reduced to before."""
    most_bytes = max(most_bytes, FEWEST_BYTES)
    if (size := size_of(file.text)) <= most_bytes or (size <= SMALL_TABLE_BYTES and file.contents.is_tabular):
        return file.showing(None, None)
    reduce = _summarised if file.contents.is_tabular else _passages
    return file.showing(*reduce(file.contents, question, most_bytes))


def shares(sizes: Sequence[int], total: int) -> list[int]:
    """Equal shares, where what a small one does not need goes to the larger."""
    given = [0] * len(sizes)
    for served, index in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        given[index] = min(sizes[index], total // (len(sizes) - served))
        total -= given[index]
    return given


def _percent(part: int, whole: int) -> str:
    share = 100 * part / whole
    return "over 99%" if 99 < share < 100 else "under 1%" if 0 < share < 1 else f"{share:.0f}%"


def _passages(contents: Contents, question: str, room: int) -> tuple[str, str]:
    passages = list(_split(contents, min(_PASSAGE_BYTES, room // 4), min(SMALL_TABLE_BYTES, room * 3 // 4)))
    heading = "[Only some passages of this file follow. The rest is left out.]"
    room -= size_of(heading)
    chosen: dict[int, str] = {}
    order = relevance.ranked([words for _, words in passages], question)
    tables = [index for index in order if contents.is_in_a_table(passages[index][0])]
    sizes = accumulate(size_of(passages[index][1]) for index in tables)
    first_tables = [index for index, size in zip(tables, sizes, strict=True) if size <= room // 2]
    # The opening says what the document is.
    for index in dict.fromkeys([*order[:1], *first_tables, 0, *order] if passages else []):
        line, words = passages[index]
        if len(words) < room and size_of(entry := f"\n[{contents.place_of(line)}]\n{words}") <= room:
            chosen[index], room = entry, room - size_of(entry)
    whole = sum(len(words) for _, words in passages) or 1
    left_out = _percent(whole - sum(len(passages[index][1]) for index in chosen), whole)
    return (
        heading + "".join(chosen[index] for index in sorted(chosen)),
        f"The seats read {len(chosen):,} of its {len(passages):,} passages, chosen by the words that they share "
        f"with the question; {left_out} of its text is left out.",
    )


def _split(contents: Contents, size: int, table_size: int) -> Iterator[tuple[int, str]]:
    """Passages, each with its first line. None runs from one page into the next, and a small table is one."""
    for _, grouped in groupby(contents.indexes(), key=contents.section_of):
        indexes = list(grouped)
        rows = "\n".join(contents.lines[index] for index in indexes) if contents.is_in_a_table(indexes[0]) else ""
        if 0 < size_of(rows) <= table_size:
            yield indexes[0], rows
            continue
        first, held, length = 0, list[str](), 0
        for index in indexes:
            line = contents.lines[index].rstrip()
            for piece in _PIECE.findall(line) if len(line) > _LONGEST_LINE else [line]:
                if held and length + size_of(piece) > size:
                    yield first, "".join(held).strip("\n")
                    held, length = [], 0
                first = first if held else index
                held.append(piece)
                length += size_of(piece)
            held.append("\n")
        yield first, "".join(held).strip("\n")


class _Page:
    """Takes lines for as long as they fit."""

    def __init__(self, room: int) -> None:
        self.room, self.lines = room, list[str]()

    def take(self, lines: Iterable[str], *, sparing: int = 0) -> int:
        before = len(self.lines)
        for line in lines:
            if size_of(line) < self.room - sparing:
                self.lines.append(line)
                self.room -= size_of(line) + 1
        return len(self.lines) - before


def _summarised(contents: Contents, question: str, room: int) -> tuple[str, str]:
    tables = contents.tables
    order = relevance.ranked([" ".join([table.name, *table.columns]) for table in tables], question)
    page, parts, rows, columns = _Page(room), dict[int, list[str]](), 0, 0
    # Small tables come first, even if that takes more than the room.
    allowed = max(room * 3 // 4, SMALL_TABLE_BYTES)
    for index in order:
        if whole := _whole(tables[index], min(allowed, SMALL_TABLE_BYTES)):
            size = size_of("\n".join(whole)) + 1
            parts[index], allowed, page.room = whole, allowed - size, page.room - size
            rows, columns = rows + len(tables[index]), columns + len(tables[index].columns)
    room = page.room = max(page.room, FEWEST_BYTES)
    rest = [index for index in order if index not in parts]
    chosen = sorted(rest[: room // FEWEST_BYTES], key=lambda index: len(tables[index]))
    # A sheet of one row is no table, but may hold a note that matters.
    loose = [f"[{contents.place_of(at)}]\n{clipped(contents.lines[at], _LONGEST_LINE)}" for at in contents.prose()]
    unshown_loose = len(loose) - page.take(loose, sparing=room * 4 // 5)
    for served, index in enumerate(chosen):
        part = _Page(share := page.room // (len(chosen) - served))
        described, sampled = _describe(tables[index], question, part)
        parts[index], page.room = part.lines, page.room - share + part.room
        rows, columns = rows + sampled, columns + described
    all_rows, all_columns = sum(map(len, tables)), sum(len(table.columns) for table in tables)
    told = f"The seats read a summary that code computed, and {rows:,} of its {all_rows:,} rows; "
    told += f"{_percent(all_rows - rows, all_rows)} of the rows are left out."
    if columns < all_columns:
        told += f" There is room to describe only {columns:,} of its {all_columns:,} columns."
    if unshown := len(rest) - len(chosen) + unshown_loose:
        told += f" Tables or notes left out altogether: {unshown:,}."
    return "\n".join([*(line for index in sorted(parts) for line in parts[index]), *page.lines]), told


def _header(table: Table) -> str:
    return clipped(BETWEEN_CELLS.join(table.columns), 4 * _LONGEST_LINE)


def _whole(table: Table, room: int) -> list[str]:
    """Empty if it does not fit."""
    if len(table) > room // 4:
        return []
    lines = [f"[{table.name}: every row]", _header(table), *(table.row(index).text for index in range(len(table)))]
    lines += [aside.text for aside in table.asides]
    return lines if size_of("\n".join(lines)) < room else []


def _describe(table: Table, question: str, page: _Page) -> tuple[int, int]:
    """Returns how many of its columns and of its rows had room."""
    if page.take(_whole(table, page.room)):
        return len(table.columns), len(table)
    columns, breakdowns = summary_of(table)
    header, for_rows = _header(table), page.room // 4
    page.take([f"[{clipped(table.name, 100)}: a summary that code computed from every row]", size_line(table)])
    page.take((clipped(aside.text, _LONGEST_LINE) for aside in table.asides), sparing=page.room * 5 // 6)
    if sum(map(size_of, columns)) + len(columns) >= page.room:
        columns = [columns[index] for index in relevance.ranked(columns, question)]
    described = page.take(columns)
    page.take((breakdowns[index] for index in relevance.ranked(breakdowns, question)), sparing=for_rows)
    if not page.take([f"[Sample rows only: do not add them up]\n{header}"]):
        return described, 0
    start, sample = len(page.lines), []
    for index in _sample(table, question):
        if page.take([clipped(table.row(index).text, 4 * _LONGEST_LINE)]):
            sample.append(index)
    page.lines[start:] = [line for _, line in sorted(zip(sample, page.lines[start:], strict=True))]
    return described, len(sample)


def _sample(table: Table, question: str) -> list[int]:
    """The first and last rows, those that the question names, and others from all over."""
    order = relevance.ranked(list(map(" ".join, zip(*table.written.values(), strict=True))), question)
    return list(dict.fromkeys([order[0], 0, len(table) - 1, *order[:_MOST_SAMPLE_ROWS]]))[:_MOST_SAMPLE_ROWS]
