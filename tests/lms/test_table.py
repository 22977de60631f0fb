import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from grovelab.lms.table import Table

CELL = st.text('a1 ,;"\r\n한', max_size=4)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(st.tuples(st.just("x"), CELL, CELL), min_size=1, max_size=3),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_reads_and_fills_as_the_csv_module_would(rows, delimiter, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    table = Table(text.getvalue(), delimiter)
    read = list(table.rows())
    assert [row.texts for row in read] == [[cell.strip() for cell in row] for row in rows]
    filled = io.StringIO(table.filled(1, [(row, "1,5") for row in read]), newline="")
    assert list(csv.reader(filled, delimiter=delimiter)) == [[a, "1,5", c] for a, _, c in rows]
