"""The one reader of rows and matrices."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ffn_widget.common.errors import InputError
from ffn_widget.reading.numbers import MAX_MATRIX_CHARACTERS, parse_matrix, parse_row
from ffn_widget.ui.spelling import as_text

MATRIX = [[1, -2, 0.5], [0, 3, 4]]
SERIES = ["0    1\n1    2\ndtype: int64", "unit\na    1.0\nb    2.0\nName: x, dtype: float64\n"]
ENTRIES = st.floats(-1000, 1000) | st.integers(-1000, 1000).map(float)
MATRICES = st.integers(1, 8).flatmap(
    lambda n: st.lists(st.lists(ENTRIES, min_size=n, max_size=n), min_size=1, max_size=8)
)


@pytest.mark.parametrize(
    "text",
    [
        "1,-2,0.5;0,3,4",
        "1, −2, 1/2; 0, 3, 4;",
        "1 –2 ½\n0 6 / 2 4",
        "W = [1 -2 .5; 0 3 4]",
        "\ufeff1\t-2\t0.5\r\n0\t3\t4\r\n",
        "1\t-2\t0,5\r\n0\t3\t4\r\n",
        "1;-2;0,5\n0;3;4",
        '1,-2,"0,5"\n0,3,4',
        "Week 3 (draft)\t\t\t\n\n\ta\tb\tc\n\t1\t-2\t0.5\t\n\t\t\t\n\t0\t3\t4\t\n",
        "[[ 1.  -2.\n   0.5]\n [ 0.   3.   4. ]]",
        "w1 = np.array([[1, -2, 0.5],\n\t[0, 3, 4]], dtype=np.float32)",
        "Parameter containing:\ntensor([[ 1.0000, -2.0000,  0.5000],\n"
        "        [ 0.0000,  3.0000,  4.0000]], device='cuda:0', requires_grad=True)",
        "[[np.float64(1.0), np.int64(-2), tensor(0.5)], [0, 3, 4]]",
        "```csv\n# saved on 3 May\n1,-2,0.5\n0,3,4\n```",
        "((1,-2,0.5),(0,3,4))",
        '[["1","−2","0,5"],["0","3","4"]]',
        r"\begin{bmatrix} 1 & -2 & 0.5 \\ 0 & 3 & 4 \end{bmatrix}",
        "   0  1    2\n0  1 -2  0.5\n1  0  3  4.0",
        "0  1    2\n0  1 -2  0.5\n1  0  3  4.0\n",
        "   a  b    c\n5  1 -2  0.5\n7  0  3  4.0",
        "       a  b    c\ninput           \nx1     1 -2  0.5\nx2     0  3  4.0",
        ",a,b,c\n7,1,-2,0.5\n3,0,3,4.0\n",
        "a  b    c\n1  1 -2  0.5\n2  0  3  4.0",
        ",0,1,2\n0,1,-2,0.5\n1,0,3,4.0\n",
        "\ta\tb\tc\n0\t1\t-2\t0.5\n1\t0\t3\t4.0\n",
    ],
)
def test_a_matrix_is_read_as_people_write_it(text):
    assert parse_matrix(text) == MATRIX


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("1,2;3", "row 1 has 2, and row 2 has 1"),
        ("1\t\t2\n3\t4\t", "A cell is empty"),
        ("\t1\t2\n3\t4\t", "A cell is empty"),
        ("0,5, 1,5\n2,5, 3,5", "comma in “0,5”"),
        ("1,000\t2\n3\t4", "comma in “1,000”"),
        ("1 1/2\t2\n1 1/2\t4", "“1 1/2” is not a number"),
        ('[["1 2","3"],["4 5","6"]]', "“1 2” is not a number"),
        ("[[1,2],[3,4]].T", "“.T” is not a number"),
        ("2*np.eye(2)", "“np.eye(2)” is not a number"),
        ("[]", "no numbers"),
        ("unit\n0     2\n1    -1", "could be an index"),
        ("1,,2", "A cell is empty"),
        ("0,5\n", "one number or two. Write 0.5 for one"),
        ("1" * (MAX_MATRIX_CHARACTERS + 1), "4,000 characters"),
    ],
    ids=range(14),
)
def test_a_bad_matrix_is_explained(text, named):
    with pytest.raises(InputError) as refusal:
        parse_matrix(text)
    assert named in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("sqrt(2), exp(1), 3,4,5,6,7,8", "“sqrt(2)” is not a number"),
        ("np.log(2) 2 3 4 5 6 7 8", "“np.log(2)” is not a number"),
        ("2(3) 3 4 5 6 7 8", "“2(3)” is not a number"),
        ("x[1] 2 3 4 5 6 7 8", "“x[1]” is not a number"),
        ("2² 2 3 4 5 6 7 8", "“2²” is not a number"),
        ("1½ 2 3 4 5 6 7 8", "“1½” is not a number"),
        ("1/0 2 3 4 5 6 7 8", "“1/0” is not a number"),
        ("1:2 2 3 4 5 6 7 8", "“1:2” is not a number"),
        ("1,000, 2,3,4,5,6,7", "comma in “1,000”"),
        ("1,250, 2, 3, 4, 5, 6, 7", "comma in “1,250”"),
        ("1,000,2,3,4,5,6,7", "comma in “1,000”"),
        ("1,05,2,3,4,5,6,7", "comma in “1,05”"),
        ("1\u202f000 2 3 4 5 6 7", "space in “1 000”"),
        ("1 (2,5) 3 4 5 6 7", "could be negative"),
        ("1,2,,3,4,5,6,7,8", "A cell is empty"),
        ("1\t2\t\t3\t4\t5\t6\t7\t8", "A cell is empty"),
    ],
)
def test_a_row_is_never_misread(text, named):
    with pytest.raises(InputError) as refusal:
        parse_row(text, 8)
    assert named in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["(1,2)", "x = (1, 2)", "2/2\n4/2", "[[1],[2]]", "c(1, 2)", "x: 1 2", *SERIES]
)
def test_a_pair_may_be_a_row_or_a_column(text):
    assert parse_row(text, 2) == [1, 2]


@given(MATRICES)
def test_any_matrix_survives_its_link(matrix):
    assert parse_matrix(as_text(matrix)) == matrix
    assert parse_row(as_text(matrix[0]), len(matrix[0])) == matrix[0]


@pytest.mark.parametrize("title", ["W1", "My weights"])
def test_a_first_column_that_counts_from_0_is_no_index_under_a_title(title):
    assert parse_matrix(f"{title}\n0 1 2\n1 0 3") == [[0, 1, 2], [1, 0, 3]]
    assert parse_matrix(f"{title}\n0 1\n1 0") == [[0, 1], [1, 0]]


def test_a_link_has_no_thousands():
    assert parse_matrix("1,200;3,400") == [[1, 200], [3, 400]]
    assert parse_row("1,200", 2) == [1, 200]


@given(MATRICES, st.sampled_from([str, repr]))
def test_whatever_numpy_prints_is_read(matrix, write):
    np.testing.assert_allclose(parse_matrix(write(np.array(matrix))), matrix, 1e-7, 1e-7)


@given(st.text('0123456789 ,;.-−e/½"[]()\n\tnax=', max_size=40) | st.text())
def test_any_text_gives_a_matrix_or_a_message(text):
    try:
        matrix = np.array(parse_matrix(text))
    except InputError as error:
        assert len(str(error)) < 200
    else:
        assert matrix.ndim == 2 and np.abs(matrix).max() <= 1000
