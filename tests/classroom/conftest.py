import gc
import sys

import pytest

from classroom.office import Office


@pytest.fixture(scope="module")
def new_office(new_course, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path_factory.mktemp("jupyter")))
        patch.setattr(sys, "path", list(sys.path))
        yield lambda: Office(new_course().root)
    gc.enable()  # which commands switch off, expecting to end soon


@pytest.fixture
def office(new_office):
    return new_office()
