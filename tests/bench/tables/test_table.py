import gzip
from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from bench.errors import InputError
from bench.tables import grid, read_table

CLEAN = pd.DataFrame(
    {"a": [1.5, 0.25, 2.125, -0.5], "b": [-2.25, 3.5, 1.0, 7.0], "c": [1234.5, 2200.75, 15.5, 3.0]}
)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
BODY = CSV.split("\n", 1)[1]
GERMAN = CSV.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read_saved(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read_saved


SAME = {
    "clean": CSV,
    "tabs": CSV.replace(",", "\t"),
    "aligned": CLEAN.to_string(index=False),
    "aligned with tabs": CSV.replace(",", " \t\t", 4).replace(",", "\t"),
    "decimal commas": GERMAN,
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u00a0234"),
    "thousands commas": CSV.replace("1234.5", '"1,234.5"'),
    "minus sign": CSV.replace("-", "−"),
    "spaces after commas": CSV.replace(",", ", "),
    "byte order mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "windows lines": CSV.replace("\n", "\r\n"),
    "old mac lines": CSV.replace("\n", "\r"),
    "gzip": gzip.compress(CSV.encode()),
    "title": "Trial 7, spring\n\n" + CSV,
    "padded title": "Trial 7,,\nRows,4,\n" + CSV,
    "long title": "# remark\n" * 200 + CSV,
    "wordy title": "The results of our trial\n" + CSV.replace(",", " "),
    "dashes for units": "a,b,c\n-,-,-\n" + BODY,
    "named totals": CLEAN.set_axis(list("wxyz")).to_csv() + "Total,1,2,3\nMean,4,5,6\n",
    "separator line": "sep=;\n" + GERMAN,
    "empty rows": "\n" + CSV.replace("\n", "\n,,\n \n"),
    "trailing separator": CSV.replace("\n", ",\n"),
    "trailing separator below the header": "a,b,c\n" + BODY.replace("\n", ",\n"),
    "pandas index": CLEAN.to_csv(),
    "pandas index twice": CLEAN.rename_axis("Unnamed: 0").reset_index().to_csv(),
    "R write.csv": CLEAN.set_axis(list("wxyz")).to_csv(quoting=2),
    "R write.table": CLEAN.set_axis(list("1234")).to_csv(sep=" ", index_label=False, quoting=2),
    "R row names from 140": CLEAN.set_axis(range(140, 144)).to_csv(index_label=False),
    "R row names of a sample": CLEAN.set_axis([17, 3, 250, 9]).to_csv(index_label=False),
    "numpy.savetxt": "# " + CSV.replace(",", " "),
    "numpy.savetxt with commas": "# " + CSV,
}


@pytest.mark.parametrize("form", SAME)
def test_files_as_people_save_them_give_the_clean_table(read, form):
    pd.testing.assert_frame_equal(read(SAME[form]), CLEAN)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(["Größe", "Länge", "Höhe"], "cp1252"), (["温度", "давление", "NA"], "utf-8")],
)
def test_names_in_any_script(read, names, encoding):
    assert list(read((",".join(names) + "\n" + BODY).encode(encoding))) == names


def test_values_are_read_exactly(read):
    frame = pd.DataFrame(np.random.default_rng(0).laplace(size=(600, 3)), columns=list("abc"))
    assert read(frame.to_csv(index=False)).equals(frame)


def test_what_is_skipped_is_noted(read):
    assert read(CSV).attrs["notes"] == []
    assert read("Trial\n" + CLEAN.to_csv()).attrs["notes"] == [
        "Skipped as titles or units: line 1.",
        "Left out column 1, which has no name and labels the rows.",
    ]


def test_no_header_keeps_the_first_row(read):
    table = read(BODY)
    assert table.equals(CLEAN.set_axis(["x1", "x2", "x3"], axis=1))
    assert "No header" in table.attrs["notes"][0]


def test_default_pandas_names_are_not_data(read):
    assert read("0,1,2\n" + BODY).equals(CLEAN.set_axis(["0", "1", "2"], axis=1))


def with_column(cells, name="d"):
    return CLEAN.assign(**{name: cells}).to_csv(index=False)


@pytest.mark.parametrize(
    ("content", "message", "option"),
    [
        (with_column([1, 2, "<5", 3]), r"'<5' on line 4", {"exclude": ["d"]}),
        (with_column(["5%", "7%", "2%", "1%"]), "'5%' on line 2", {"columns": ["a,b", "c"]}),
        (with_column([1e200, 5, 3, 2]), "'d' is too large", {"exclude": ["d"]}),
        (with_column([1, np.inf, 3, 2]), r"'d' is infinite \(line 3\)", {"exclude": ["d"]}),
        (with_column([1, 5, 3, 2], name=""), "Column 4 has .* no name", {"columns": list("abc")}),
        (CSV + "1,2", "Line 6 has 2 cells instead of 3", {"drop_incomplete": True}),
        ("a,b,c\nkg,m,s\n" + BODY, "Lines 1 and 2 could both be the header", {"header": 1}),
    ],
)
def test_a_refusal_names_the_cause_and_an_option_settles_it(read, content, message, option):
    with pytest.raises(InputError, match=message):
        read(content)
    assert read(content, **option).equals(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b,c\n", "no rows below the header"),
        ("a\n1\n5\n2\n", "two columns or more"),
        ("a,b\n1,2\n3,1\n", "2 complete rows"),
        ("a,b,a\n" + BODY, "Several columns are named 'a'"),
        (CSV + "1,2,3,4\n", "Line 6 has 4 cells"),
        (CSV.replace(".", ","), "has 3 cells, but the rows have 6"),
        ("a,b\n1,234,2\n2,500,7\n9,750,1\n", "has 2 cells, but the rows have 3"),
        (GERMAN.replace("0,25", "0.25"), "mixes decimal points"),
        ("2019,2020,2021\n" + BODY, "Line 1 could be the header or data"),
        ("x,2.5,3.5\n" + BODY, "Line 1 could be the header or data"),
        ('a,b,c\n"' + BODY, "Line 2 .* never closed"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("mark", "decimal", "other"), [(",", "comma", "point"), (".", "point", "comma")]
)
def test_a_mark_before_three_digits_is_not_guessed(read, mark, decimal, other):
    content = f"a;b\n1{mark}234;5\n987;2\n12;4\n7;7\n"
    with pytest.raises(InputError, match=r"line 2, column 'a'.*--decimal"):
        read(content)
    assert read(content, decimal=decimal).a[0] == 1.234
    assert read(content, decimal=other).a[0] == 1234


def test_other_cells_can_settle_a_mark_and_a_note_says_so(read):
    table = read("a;b\n1.234;5\n987;2,5\n12;4\n7;7\n")
    assert list(table.a) == [1234, 987, 12, 7]
    assert "'1.234' (line 2, column 'a') as separating thousands" in table.attrs["notes"][1]


def test_other_code_pages_are_read_by_name(read):
    assert list(read(("温度,压力,体积\n" + BODY).encode("gbk"), encoding="gbk"))[1] == "压力"


def test_a_sheet_of_remarks_is_passed_over_with_a_note(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"About": ["Trial 7"]}).to_excel(book, sheet_name="Read me", index=False)
        CLEAN.to_excel(book, sheet_name="data", index=False)
    table = read_table(tmp_path / "book.xlsx")
    assert table.equals(CLEAN)
    assert table.attrs["notes"] == ["Read sheet 'data', the only one with numbers."]


def test_a_mistyped_column_gets_the_nearest(read):
    with pytest.raises(InputError, match="Did you mean 'b'"):
        read(CSV, columns=["a", "B"])


def test_xlsx(tmp_path):
    path = tmp_path / "book.XLSX"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        CLEAN.to_excel(book, sheet_name="data", startrow=2, startcol=1)
        book.sheets["data"]["A1"] = "Trial 7"
        CLEAN.assign(d=pd.Timestamp("2024-01-31")).to_excel(book, sheet_name="dated", startrow=3)
        typed = pd.DataFrame({"a": [1.234, "2,5", 7.5, 0], "b": [1, 5, 2, 2]})
        typed.to_excel(book, sheet_name="typed")
    with pytest.raises(InputError, match=r"several sheets: 'data', 'dated', 'typed'.*--sheet"):
        read_table(path)
    assert read_table(path, sheet="data").equals(CLEAN)
    assert list(read_table(path, sheet="typed").a) == [1.234, 2.5, 7.5, 0]
    assert read_table(path, sheet="dated").equals(CLEAN)


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ900000"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="more than 20,000,000 cells"):
        read_table(tmp_path / "far.xlsx")


def test_parquet(read):
    frame = CLEAN.assign(d=[True, False, True, True], e=pd.Timestamp("2024-01-31"), f=list("wxyz"))
    table = read(frame.set_axis([3, 1, 4, 9]).to_parquet(), "t.parquet")
    assert table.equals(CLEAN.assign(d=[1.0, 0, 1, 1]))


def test_a_parquet_index_can_be_named(read):
    content = CLEAN.set_index("a").to_parquet()
    assert list(read(content, "t.parquet")) == ["b", "c"]
    assert read(content, "t.parquet", columns=["a,b", "c"]).equals(CLEAN)


@pytest.mark.parametrize("kind", [pa.binary(), pa.string()])
def test_undecodable_bytes_are_named(tmp_path, kind):
    cells = pa.array([b"\xff", b"a", b"b", b"c"]).view(kind)
    pq.write_table(pa.table(CLEAN).append_column("d", cells), tmp_path / "t.parquet")
    with pytest.raises(InputError, match="'d' holds bytes that are not UTF-8"):
        read_table(tmp_path / "t.parquet")


@pytest.mark.parametrize("suffix", ["dta", "sav", "zsav", "por", "xpt"])
def test_stata_spss_and_sas_files_give_their_codes_whatever_the_labels(tmp_path, suffix):
    frame = pd.DataFrame({"X": np.arange(12) ** 2 / 4, "ARM": [0, 1] * 6, "MOOD": [1, 2, 3] * 4})
    labels = {"ARM": {0: "untreated", 1: "treated"}, "MOOD": {1: "sad", 2: "calm", 3: "glad"}}
    options = {"variable_value_labels": labels} if suffix in ("dta", "sav") else {}
    options |= {"compress": True} if suffix == "zsav" else {}
    write = getattr(pyreadstat, "write_" + {"zsav": "sav", "xpt": "xport"}.get(suffix, suffix))
    write(frame, tmp_path / f"t.{suffix}", **options)
    assert read_table(tmp_path / f"t.{suffix}").equals(frame.astype(float))


def test_durations_are_seconds_and_hidden_sheets_are_ignored(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["a", "took"])
    for a, hours in zip(CLEAN.a, [30, 0.5, 2, 7], strict=True):
        book.active.append([a, timedelta(hours=hours)])
    book.create_sheet("lookup").append([1, 2])
    book["lookup"].sheet_state = "hidden"
    book.save(tmp_path / "t.xlsx")
    assert list(read_table(tmp_path / "t.xlsx").took) == [108000, 1800, 7200, 25200]


def test_a_guessed_encoding_quotes_the_names_as_read(read):
    table = read(("Flow (m³/s),Price (£),c\n" + BODY).encode("cp1252"))
    assert f"gives {table.columns[0]!r}, {table.columns[1]!r}." in table.attrs["notes"][0]


def test_npy_is_read_without_unpickling(tmp_path):
    np.save(tmp_path / "t.npy", CLEAN.to_numpy(">f4"))
    assert read_table(tmp_path / "t.npy").equals(CLEAN.set_axis(["x1", "x2", "x3"], axis=1))
    np.save(tmp_path / "t.npy", CLEAN.to_records(index=False))
    assert read_table(tmp_path / "t.npy").equals(CLEAN)
    for array, message in (CLEAN.to_numpy(object), "not a readable"), (np.ones(5), r"\(5,\)"):
        np.save(tmp_path / "t.npy", array)
        with pytest.raises(InputError, match=message):
            read_table(tmp_path / "t.npy")


@pytest.mark.parametrize(("name", "kind"), [("t.RData", "R data"), ("t.xls", "Excel")])
def test_another_binary_format_is_named(read, name, kind):
    with pytest.raises(InputError, match=f"{kind}.*Save the table as CSV"):
        read(b"\0\1", name)


@pytest.mark.parametrize("cell", ["", "n/a", "*", "NA", "?"])
def test_a_missing_cell_keeps_its_row_unless_asked(read, cell):
    table = read(CSV + f"1,{cell},2\n")
    assert table.iloc[4].isna().tolist() == [False, True, False]
    assert table.attrs["notes"] == ["Cells are missing in 1 of 5 rows: 'b' (line 6)."]
    assert read(CSV + f"1,{cell},2\n", drop_incomplete=True).equals(CLEAN)


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.dta", "t.npy", "t.sav", "t.sas7bdat"])
def test_a_damaged_binary_file_is_refused(read, name):
    with pytest.raises(InputError, match="not a readable"):
        read(CSV, name)


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match="more than 2,000 columns"):
        read("1.5," * 5000)
    monkeypatch.setattr(grid, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="more than 3 rows"):
        read(CSV)
