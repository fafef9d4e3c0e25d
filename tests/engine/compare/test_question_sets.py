"""Sets of questions, as people save them."""

import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpanel_engine.material.question_sets import read_questions
from counterpanel_models.errors import InputError

PAIRS = [("Café, £5: how much?", "5"), ("What prints?\nif x:\n    print(1)", "1"), ("Total", None)]
ROWS = [["Question", "Answer"], *map(list, PAIRS)]


def as_csv(rows, encoding="utf-8", **dialect):
    csv.writer(lines := io.StringIO(), **dialect).writerows(rows)
    return lines.getvalue().encode(encoding)


def as_workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes on my set"])
    sheet = book.create_sheet("Set")
    for row in rows:
        sheet.append([int(cell) if cell and cell.isdigit() else cell for cell in row])
    book.save(data := io.BytesIO())
    return data.getvalue()


def read(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    questions, remarks = read_questions(str(tmp_path / name))
    return [(each.text, each.answer) for each in questions], remarks


RECORDS = [{"id": 1, "Question": question, "answer": answer and int(answer)} for question, answer in PAIRS]
SAVED = {
    "plain.csv": as_csv(ROWS),
    "excel.csv": as_csv(ROWS, "utf-8-sig"),
    "european.csv": as_csv(ROWS, "cp1252", delimiter=";"),
    "unicode.txt": as_csv(ROWS, "utf-16", delimiter="\t"),
    "titled.csv": as_csv([["Questions", ""], [], *ROWS, ["", ""]]),
    "reordered.csv": as_csv([["#", " EXPECTED ", "question:"], *([1, a, q] for q, a in PAIRS)]),
    "book.xlsx": as_workbook([["My questions"], [], *ROWS]),
    "misnamed.csv": as_workbook(ROWS),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
    "list.json": json.dumps(RECORDS, indent=2).encode(),
    "wrapped.json": json.dumps({"category": "mine", "questions": RECORDS}).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_questions(tmp_path, name):
    assert read(tmp_path, name, SAVED[name])[0] == PAIRS


def test_one_column_typed_by_hand_keeps_its_commas(tmp_path):
    assert read(tmp_path, "a.csv", b"question\nOne, or two?\nThree; four, five?\n")[0] == [
        ("One, or two?", None),
        ("Three; four, five?", None),
    ]


def test_what_is_left_out_is_said(tmp_path):
    pairs, remarks = read(tmp_path, "a.csv", b"question,answer\nA?,0\n,7\nA?,0\n")
    assert pairs == [("A?", "0")]
    assert [each.rpartition(": ")[2] for each in remarks] == ["line 3.", "line 4."]


@pytest.mark.parametrize(
    ("name", "data", "says"),
    [
        ("a.csv", b"", "no questions"),
        ("a.csv", b"name,age\nAl,3\n", "under the heading question"),
        ("a.csv", b"question,answer\nA?,1\nA?,2\n", "line 3 repeats an earlier question with another answer"),
        ("a.csv", b"question,answer\nA?,1\nOne, or two?,2\nB?,3\n", "more cells than headings in line 3"),
        ("a.csv", b'question,answer\nA?,1\n"B?,2\nC?,3\n', "do not pair up"),
        ("a.jsonl", b'{"question": "A?"}\n{"question": \n', "line 2 is not valid JSON"),
        ("a.jsonl", b'{"question": "A?"}\n{"answer": 1}\n', "line 2 has no question"),
        ("a.json", b'{"questions": ["A?"], "answers": [1]}', "record 1 has no question"),
        ("a.xlsx", SAVED["book.xlsx"][:900], "a.xlsx"),
    ],
)
def test_bad_files_are_refused_with_the_place(tmp_path, name, data, says):
    with pytest.raises(InputError, match=says):
        read(tmp_path, name, data)


CELLS = st.text('ab ,;|\t"\n=é', min_size=1).map(str.strip).filter(lambda cell: set(cell) & set("abé"))


@given(st.dictionaries(CELLS, CELLS, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path_factory, pairs, delimiter):
    data = as_csv([["question", "answer"], *pairs.items()], delimiter=delimiter)
    assert read(tmp_path_factory.getbasetemp(), "any.csv", data)[0] == list(pairs.items())
