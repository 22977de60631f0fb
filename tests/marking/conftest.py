import shutil

import pytest

from classroom.conftest import new_office  # noqa: F401
from marking.markers import MarkingOffice


@pytest.fixture(scope="module")
def graded(new_office):  # noqa: F811
    """Ann and Bob wrote the same, Cat something else, and Dan nothing."""
    office = new_office()
    for student, text in {"ann": "Same.", "bob": "Same.", "cat": "x<t", "dan": None}.items():
        office.submit(student, written=text)
    office.grade()
    return office


@pytest.fixture
def office(graded, tmp_path):
    return MarkingOffice(shutil.copytree(graded.root, tmp_path / "course"))
