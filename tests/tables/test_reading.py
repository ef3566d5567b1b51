import csv
import gzip
import io
import json
import zipfile

import polars as pl
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorewright.errors import DataError
from scorewright.formats import text
from scorewright.tables import delimited
from scorewright.tables.reading import open_table, read_table

CLEAN = "id,name,income\n007,José,90\n008,Ann,120\n009,Bo,75\n"
ROWS = [("007", "José", "90"), ("008", "Ann", "120"), ("009", "Bo", "75")]
OBJECTS = [{"id": a, "name": b, "income": int(c)} for a, b, c in ROWS]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2).rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Loan book, March\n\n" + CLEAN.replace(",", ";"),
    "padded title": "Loan book,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n008", "\n\n  \n,,\n008") + ",,\n\n",
    "header spaces": CLEAN.replace("name", " name "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "separator after header": CLEAN.replace("\n", ",\n", 1),
    "separator after rows": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "totals": CLEAN + "Total,,285\n",
    "remarks": CLEAN + "Total,,285\n\nSource: loan system\n(3 rows affected)\n",
    "remark just below": CLEAN + "3 rows selected.\n",
    "heading": CLEAN.replace("009", "\nLoans outside the policy\n009"),
    "joined files": CLEAN.replace("009", "\ufeffid,name,income\n009"),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped({"a/": "", "a/b.csv": CLEAN, "__MACOSX/a/._b.csv": "x", "README.txt": "x"}),
    "quoted": '"' + CLEAN.strip().replace(",", '", "').replace("\n", '"\n"') + '"',
    "json lines": "\n".join(map(json.dumps, OBJECTS)) + "\n\n",
    "json array": json.dumps(OBJECTS, indent=2),
}


def stream(content, **options):
    with open_table(content.encode(), **options) as table:
        chunks = list(table.chunks)
    rows = {n: row for c in chunks for n, row in zip(c.rows, c.frame.rows(), strict=True)}
    return rows, {row: error for chunk in chunks for row, error in chunk.errors.items()}


@pytest.mark.parametrize("expect", [(), ["Income"]])
@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(name, expect):
    saved = SAVED[name]
    frame = read_table(saved if isinstance(saved, bytes) else saved.encode(), expect=expect)
    assert (frame.columns, frame.rows()) == (["id", "name", "income"], ROWS)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "cp1252") for word in ["£500", "€5", "Ibáñez", "Genève", "à", "Bjørn"]),
        *((word, "cp1252") for word in ["Hélène", "Muñoz", "Tromsø", "80 m²"]),
        *((word, "cp1250") for word in ["Łódź", "Kraków", "Dvořák", "Wałęsa"]),
        ("Москва", "cp1251"),
        ("İzmir Yılmaz Şahin Doğan Çelik Öztürk Kılıç Eskişehir Ayşe", "cp1254"),  # noqa: RUF001
        ("Иванов Сергей Петрович", "cp1251"),
        ("własność Łódź Wałęsa Częstochowa żółć", "cp1250"),
        ("山田太郎さんの住所", "cp932"),
    ],
)
def test_one_cell_beyond_ascii_keeps_its_letters(word, encoding):
    assert read_table(CLEAN.replace("José", word).encode(encoding))["name"][0] == word


def test_an_accent_may_first_appear_after_megabytes():
    content = ("id,name\n" + f"1,{'a' * 999}\n" * 1200 + "2,Zoë\n").encode("cp1252")
    notes = []
    assert read_table(content, on_note=notes.append)["name"][-1] == "Zoë"
    assert "Windows-1252" in notes[0]


def test_a_file_in_two_encodings_is_refused_with_the_option_that_helps():
    content = ("id,name\n1,Zoë\n" + f"1,{'a' * 999}\n" * 1200).encode() + b"2,Zo\xeb\n"
    with pytest.raises(DataError, match=r"not text in utf-8 throughout.*`encoding=`"):
        read_table(content)


def test_the_user_can_name_the_encoding():
    assert read_table("name\nGyőr\n".encode("cp1250"), encoding="cp1250").item() == "Győr"
    with pytest.raises(DataError, match="no encoding called `latin-99`"):
        read_table(b"name\n", encoding="latin-99")


def test_a_row_that_does_not_fit_the_header_fails_alone():
    rows, errors = stream('a,b,c\n1,2\n1,2,3\n1,200,2,3\n4,"5,6\n7,8" x,9\n"x\ny",2,3\n1,2,3,\n')
    assert errors.keys() == {2, 4, 5, 9}
    assert "2 cells and the header has 3" in errors[2]
    assert "quote" in errors[5]
    assert [rows[3], rows[6], rows[7]] == [("1", "2", "3"), ("7", '8" x', "9"), ("x\ny", "2", "3")]
    with pytest.raises(DataError, match=r"^book\.csv: row 3: the row has 2 cells"):
        read_table(b"a,b,c\n1,2,3\n1,2\n", name="book.csv")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.lists(st.text('a1,"\n;é', max_size=4), min_size=2, max_size=2), max_size=20),
    st.integers(20, 90),
)
def test_cells_come_back_as_written_wherever_the_blocks_end(cells, block):
    buffer = io.StringIO()
    written = [["plain", "1", "2"]] * 3 + [[str(index), *row] for index, row in enumerate(cells)]
    csv.writer(buffer).writerows([["id", "a", "b"], *written])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_CHARACTERS", block)
        patch.setattr(delimited, "_CHUNK_CELLS", block // 3)
        patch.setattr(delimited, "MAX_ROW_LINES", 9)
        rows, errors = stream(buffer.getvalue(), expect=["id"])
    assert not errors
    assert [[cell or "" for cell in row] for row in rows.values()] == written


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from([b"", b"a,b\n", b'{"a":1}\n', b"[{", b"PAR1\x15", b"PK\3\4", b"\xff\xfe"]),
    st.lists(st.sampled_from([bytes([byte]) for byte in b'a1,;"\n\r \0{}\xe9']), max_size=25),
)
def test_any_bytes_give_a_table_or_a_data_error(start, rest):
    try:
        frame = read_table(start + b"".join(rest))
    except DataError:
        return
    assert frame.width


def test_json_lines_fail_alone_and_may_add_keys():
    rows, errors = stream('{"a": 0.10}\n{"a": 1\n[1]\n{"a":1,"a":2}\n{"b": true, "a": NaN}\n')
    assert errors.keys() == {2, 3, 4}
    assert (rows[1], rows[5]) == (("0.10", None), ("NaN", "true"))


def test_a_comment_above_json_lines_fails_alone():
    assert stream('// exported\n{"a": 1}\n') == (
        {1: (None,), 2: ("1",)},
        {1: "the row is not valid JSON"},
    )


@pytest.mark.parametrize("row", ["{}\t{}\t5", "{},{},5", '"{}7",{},5'])
def test_row_names_as_r_writes_them(row):
    lines = [row.format(n + 1, n * 10) for n in range(6)]
    header = "income\tdebt" if "\t" in row else "income,debt"
    frame = read_table("\n".join([header, *lines]).encode(), expect=["income"])
    assert frame["income"].to_list() == ["0", "10", "20", "30", "40", "50"]


@pytest.mark.parametrize("format", ["dta", "sav", "xport", "sas7bdat"])
def test_the_files_of_statistical_packages(tmp_path, format):
    book = pl.DataFrame({"income": [90.5, None, 99999.0], "home": ["own", "rent", "own"]})
    getattr(pyreadstat, f"write_{format}")(book, tmp_path / "book")
    assert read_table(tmp_path / "book").equals(book)
    assert read_table(zipped({"book": (tmp_path / "book").read_bytes()})).equals(book)


@pytest.mark.parametrize("format", ["dta", "sav"])
def test_value_labels_stand_for_categories_but_not_for_quantities(tmp_path, format):
    book = pl.DataFrame({"income": [90, 99999, 75], "home": [2, 1, None]})
    labels = {"income": {99999: "refused"}, "home": {1: "own", 2: "rent"}}
    getattr(pyreadstat, f"write_{format}")(book, tmp_path / "book", variable_value_labels=labels)
    notes = []
    frame = read_table(tmp_path / "book", on_note=notes.append)
    assert frame.rows() == [(90, "rent"), (99999, "own"), (75, None)]
    assert notes == ["read the value labels, and not the codes, of `home`"]


@pytest.mark.parametrize("height", [0, 3])
def test_parquet_keeps_its_types(tmp_path, height):
    frame = pl.DataFrame(OBJECTS).head(height)
    frame.write_parquet(tmp_path / "book[1].dat")
    assert read_table(tmp_path / "book[1].dat").equals(frame)
    assert read_table((tmp_path / "book[1].dat").read_bytes()).schema == frame.schema


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"Ann,30,1\nBo,41,0\n", "no header row"),
        (b"income,income\n1,2\n", "two columns named `income`"),
        (b"id;income\n1;1.200\n2;800\n", "data row 1: `income` is ambiguous"),
        (b"\x1f\x8b\x08", "compressed file is damaged"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "holds 2 tables"),
        (gzip.compress(b"1\n" * 26_000_000, 1), "unpacks to more than 50 MB"),
        (b"<stata_dta><header>", "Stata file is damaged"),
        (b"id,name,income\n1,Ann,5\n\n2\n", "row 4: the row has 1 cell"),
        (b"id,name,income\n" + b"".join(b"%d,Lee, Ann,5\n" % n for n in range(9)), "4 cells"),
        (b"PAR1\x15\x00", "damaged"),
        (b"".join(b'{"%d":1}\n' % key for key in range(2_000)), "share too few keys"),
        (b"a" * 1_000_001, "line of more than"),
        (b"a," * 5_000 + b"a\n", "more than 5,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused_by_cause(content, message):
    with pytest.raises(DataError, match=message):
        read_table(content, expect=["income"])


def test_two_columns_of_one_name_are_refused_unless_they_agree():
    with pytest.raises(DataError, match="two columns named `income`"):
        read_table(b"income,bad,income\n1,0,2\n", expect=["bad"])
    assert read_table(b"id,bad,id\n1,0,1\n", expect=["bad"]).columns == ["id", "bad"]


def test_a_stream_keeps_unnamed_and_repeated_columns():
    with open_table(b",note,note,income\n0,a,b,1\n", expect=["income"]) as table:
        assert table.schema.names() == ["column_1", "note", "note (column C)", "income"]


@pytest.mark.parametrize(
    ("name", "target", "shape"),
    [
        ("german_cr_line_ends.csv", "Class label", (1000, 21)),
        ("taiwan_two_headers.csv", "default payment next month", (3000, 25)),
        ("credit_scoring_99999999.csv", "Status", (4455, 14)),
        ("sba_case_bom.csv", "Selected", (2101, 35)),
        ("GermanCredit.xls", "RESPONSE", (1000, 32)),
    ],
)
def test_real_files(shared, name, target, shape):
    for expect in ((), [target]):
        frame = read_table(shared / "files" / name, expect=expect)
        assert frame.shape == shape
        assert target in frame.columns


@pytest.mark.parametrize("form", ["{}\n{}\n", "[{}, {}]"])
def test_a_json_key_may_change_its_case_between_rows(form):
    content = form.format('{"net_income": 1}', '{"Net Income": 2}').encode()
    assert read_table(content, expect=["net_income"])["net_income"].to_list() == ["1", "2"]
