"""Small workbooks with formulas."""

import xlsxwriter


def workbook(path, sheets, hidden_columns=(), names=None):
    """A cell may be a formula and the value that the file saved for it."""
    with xlsxwriter.Workbook(path) as book:
        book.calc_on_load = False
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for column in hidden_columns:
                sheet.set_column(column, column, options={"hidden": True})
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, tuple) or str(cell).startswith("="):
                        formula, saved = cell if isinstance(cell, tuple) else (cell, "")
                        sheet.write_formula(row, column, formula, None, saved)
                    elif cell is not None:
                        sheet.write(row, column, cell)
        for name, meaning in (names or {}).items():
            book.define_name(name, meaning)
    return path


def stall(folder):
    """From $600, the months make -500, -300, 100 and 400, so the cash is -200 in February. Column B is hidden."""
    months = [("Jan", 500), ("Feb", 700), ("Mar", 1100), ("Apr", 1400)]
    rows = [[month, 7, sales, 1000, f"=C{row}-D{row}"] for row, (month, sales) in enumerate(months, 2)]
    head, foot = ["Month", "Code", "Sales", "Rent", "Profit"], [[], ["Opening cash", None, 600]]
    return workbook(folder / "stall.xlsx", {"Plan": [head, *rows, *foot]}, hidden_columns=[1])
